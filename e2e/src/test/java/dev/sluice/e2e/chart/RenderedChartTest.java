package dev.sluice.e2e.chart;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What {@code helm template} gives. It installs nothing. */
@Tag("cluster")
@EnabledIf("dev.sluice.e2e.harness.Installed#isOnTestCluster")
class RenderedChartTest {
    private static final String EVERY_OPTION = "--values=e2e/src/test/resources/chart/every-option.yaml";
    private static final String CONTAINER = "/spec/template/spec/containers/0";

    /** Kinds that other projects define. */
    private static final List<String> FOREIGN = List.of("HTTPRoute", "ServiceMonitor", "PrometheusRule");

    @Test
    void itIsTheSameEveryTimeAndHoldsNoSecret() {
        assertThat(template().ok()).isEqualTo(template().ok()).doesNotContain("kind: Secret");
        assertThat(template(EVERY_OPTION).ok()).isEqualTo(template(EVERY_OPTION).ok());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "--set=replicas=1",
                EVERY_OPTION,
                "--set=postgres.external.secretName=database,activator.ingress.enabled=true",
                "--set=postgres.storage.existingClaim=old,monitoring.serviceMonitor.enabled=true",
                "--set=networkPolicy.enabled=false,admissionPolicy.enabled=false,uninstall.deletePods=false"
            })
    void theApiServerAcceptsIt(String values) {
        Command.run("helm", "lint", "--strict", "--kube-version=1.34.0", "helm/sluice", values)
                .ok();
        String known = rendered(values).stream()
                .filter(object -> !FOREIGN.contains(object.path("kind").asString()))
                .map(JsonNode::toString)
                .collect(joining("\n"));

        assertThat(Command.fed(known, "kubectl", "create", "--dry-run=server", "--validate=strict", "-f", "-")
                        .ok())
                .contains("deployment.apps/sluice-gateway created");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            replica=2                                  | replica
            replicas=0                                 | /replicas
            domain=https://example.com                 | /domain
            allow.privileged=yes                       | /allow/privileged
            config.autoscaler.stable-widow=2m          | stable-widow
            config.config-gc.min-non-active-revisions=2 | config-gc
            activator.stopDelaySeconds=30s             | /activator/stopDelaySeconds
            activator.httpRoute.enabled=true           | /activator/httpRoute/parentRefs
            gateway.ingress.enabled=true               | /gateway/ingress/hosts
            gateway.settings.sluice\\.token\\.admin=x  | sluice.token.admin
            gateway.settings.server\\.port=9000        | which the chart sets itself
            namespaces={shop,kube-node-lease}          | which is Sluice's own
            """)
    void aWrongValueIsRefusedByName(String value, String complaint) {
        assertThat(template("--set=" + value).refusal()).contains(complaint);
    }

    @Test
    void theSchemaKnowsExactlyTheDefaultsThatTheRolloutServiceDoes() {
        JsonNode maps = JsonMapper.shared()
                .readTree(Launcher.CHECKOUT.resolve("helm/sluice/values.schema.json"))
                .at("/properties/config/properties");

        assertThat(maps.propertyNames()).contains("autoscaler", "defaults", "gc", "deployment", "rollout");
        maps.forEachEntry((name, map) -> assertThat(texts(map.at("/propertyNames/enum")))
                .containsExactlyInAnyOrderElementsOf(new ClusterDefaults(Map.of())
                        .configMap(name).entries().stream().map(Field::key).toList()));
    }

    @ParameterizedTest
    @CsvSource({"replicas=1, 2, 1", "replicas=2, 2, 2", "replicas=3, 3, 3", "activator.replicas=1, 1, 1"})
    void oneValueSetsTheReplicasOfEverything(String value, int activators, int others) {
        assertThat(all(rendered("--set=" + value), "Deployment")
                        .map(it -> it.at("/spec/replicas").asInt()))
                .containsExactly(activators, others, others, others);
    }

    @Test
    void valuesReachTheServicesAsTheyWereWritten() {
        List<JsonNode> objects = rendered(EVERY_OPTION);
        JsonNode activator = one(objects, "Deployment", "sluice-activator");

        assertThat(texts(one(objects, "Deployment", "sluice-rollout").at(CONTAINER + "/args")))
                .contains(
                        "--sluice.config.autoscaler.enable-scale-to-zero=false",
                        "--sluice.config.autoscaler.max-scale-down-rate=1.5",
                        "--sluice.config.defaults.max-revision-timeout-seconds=2000000000",
                        "--sluice.config.rollout.canary-steps=10,50",
                        "--sluice.allow.host-path=true",
                        "--sluice.namespaces=default,kube-public");
        assertThat(texts(activator.at(CONTAINER + "/args"))).contains("--sluice.activator.max-connections=1000000");
        assertThat(activator.at(CONTAINER + "/image").asString())
                .isEqualTo("registry.example.com/platform/sluice-activator:1.10");
        assertThat(texts(activator.at("/spec/template/metadata/annotations"))).containsExactly("platform", "night");
        assertThat(activator
                        .at("/spec/template/spec/terminationGracePeriodSeconds")
                        .asInt())
                .isGreaterThan(90 + 600);
        assertThat(one(objects, "Ingress", "sluice-activator").at("/spec/rules").findValuesAsString("host"))
                .containsExactly("*.default.apps.example.com", "*.kube-public.apps.example.com");
        assertThat(all(objects, "Job").map(job -> job.at("/metadata/name").asString()))
                .as("hooks, where all Secrets are supplied")
                .containsExactly("sluice-uninstall");
    }

    @ParameterizedTest
    @CsvSource({
        "activator, activator metrics",
        "autoscaler, service activator metrics password",
        "rollout, service metrics password",
        "gateway, admin service metrics"
    })
    void aServiceGetsOnlyTheSecretsThatItNeeds(String service, String keys) {
        JsonNode environment =
                one(rendered(), "Deployment", "sluice-" + service).at(CONTAINER + "/env");

        assertThat(environment.findValuesAsString("key")).containsExactly(keys.split(" "));
    }

    /** The test cluster enforces no network policy, so this reads them as a cluster that does would. */
    @Test
    void networkPoliciesLetEachServiceReachTheNeighboursThatItIsGiven() {
        List<JsonNode> objects = rendered();
        for (String caller : List.of("activator", "autoscaler", "rollout", "gateway")) {
            assertThat(texts(one(objects, "Deployment", "sluice-" + caller).at(CONTAINER + "/args")))
                    .filteredOn(argument -> argument.startsWith("--sluice.url."))
                    .isNotEmpty()
                    .allSatisfy(url -> assertThat(callersOf(objects, url.split("[.=]")[2], "management"))
                            .contains(caller));
        }
        assertThat(callersOf(objects, "rollout", "management")).doesNotContain("activator");
        assertThat(callersOf(objects, "activator", "peer")).containsExactly("activator");
        assertThat(callersOf(objects, "postgres", "postgres")).containsExactly("autoscaler", "rollout");
    }

    private static List<String> callersOf(List<JsonNode> objects, String component, String port) {
        return one(objects, "NetworkPolicy", "sluice-" + component)
                .at("/spec/ingress")
                .valueStream()
                .filter(rule -> rule.findValuesAsString("port").contains(port))
                .flatMap(rule -> texts(rule.at("/from/0/podSelector/matchExpressions/0/values")).stream())
                .toList();
    }

    /** For a namespace that every cluster has, which a dry run needs. */
    private static Command template(String... arguments) {
        return Command.run(
                List.of(
                        "helm",
                        "template",
                        "sluice",
                        "helm/sluice",
                        "--namespace=kube-node-lease",
                        "--kube-version=1.34.0"),
                arguments);
    }

    private static List<JsonNode> rendered(String... arguments) {
        var strict = new LoaderOptions();
        strict.setAllowDuplicateKeys(false);
        return StreamSupport.stream(
                        new Yaml(strict).loadAll(template(arguments).ok()).spliterator(), false)
                .<JsonNode>map(JsonMapper.shared()::valueToTree)
                .toList();
    }

    private static Stream<JsonNode> all(List<JsonNode> objects, String kind) {
        return objects.stream().filter(object -> object.path("kind").asString().equals(kind));
    }

    private static JsonNode one(List<JsonNode> objects, String kind, String name) {
        return all(objects, kind)
                .filter(object -> object.at("/metadata/name").asString().equals(name))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> texts(JsonNode values) {
        return values.valueStream().map(JsonNode::asString).toList();
    }
}
