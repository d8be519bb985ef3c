package dev.sluice.e2e.chart;

import static dev.sluice.e2e.harness.Installed.helm;
import static dev.sluice.e2e.harness.Installed.kubectl;
import static dev.sluice.e2e.harness.Patience.await;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Faults;
import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.harness.Launcher;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.discovery.v1.EndpointSlice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** As a platform team would set it up: their database and tokens, TLS on both doors, one namespace, monitoring. */
@Tag("cluster")
@EnabledIf("dev.sluice.e2e.harness.Installed#isOnTestCluster")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ProductionInstallTest {
    private static final String SURROUNDINGS = "e2e/src/test/resources/chart/surroundings.yaml";
    private static final String ADMIN_HOST = "sluice.example.com";

    /** In a query, a metric's name stands before its labels. */
    private static final Pattern METRIC = Pattern.compile("\\w+(?=\\{job=)");

    @TempDir
    static Path files;

    static Installed sluice;
    static String namespace;
    static String host;

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        namespace = sluice.platform().namespace();
        host = "hello." + namespace + ".example.com";
        Command.run("kubectl", "apply", "-f", SURROUNDINGS).ok();
        Command.run("kubectl", "wait", "--for=condition=Established", "crd/servicemonitors.monitoring.coreos.com")
                .ok();
        certify("apps-tls", host);
        certify("admin-tls", ADMIN_HOST);
        sluice.install(
                "--set=namespaces={" + namespace + "}",
                "--set=postgres.external.secretName=database,tokens.existingSecret=sluice-tokens",
                "--set=activator.tls.secretName=apps-tls,gateway.tls.secretName=admin-tls",
                "--set=config.autoscaler.min-scale=1,monitoring.serviceMonitor.enabled=true",
                "--set=uninstall.deletePods=false");
        assertThat(Notes.follow()).isEqualTo("Hello from Sluice!");
    }

    @AfterAll
    static void remove() {
        try {
            sluice.close();
        } finally {
            Command.run("kubectl", "delete", "--ignore-not-found", "crd/servicemonitors.monitoring.coreos.com")
                    .ok();
            Command.run("kubectl", "delete", "--ignore-not-found", "--wait=false", "namespace/database")
                    .ok();
        }
    }

    @Test
    void bothDoorsSpeakTls() {
        assertThat(overTls("apps-tls", "sluice-activator", host, "/").ok()).isEqualTo("Hello from Sluice!");
        assertThat(admin(sluice.token("admin"), "/api/v1/services").ok()).contains("\"https://" + host + "\"");
    }

    @Test
    void helmTestPassesThroughTls() {
        assertThat(helm("test", "sluice", "--logs").ok()).contains("Applied https://", "Hello from Sluice!");
    }

    @Test
    void servicesAreStoredInTheDatabaseOfTheSecret() {
        String query = "select count(*) > 0 from rollout.services";

        assertThat(sluice.pods("postgres")).isEmpty();
        assertThat(Command.run(
                                "kubectl",
                                "-n",
                                "database",
                                "exec",
                                "postgres",
                                "--",
                                "psql",
                                "-U",
                                "apps",
                                "-Atc",
                                query)
                        .ok())
                .isEqualTo("t");
    }

    @Test
    void theGatewayHasNoRightsOutsideItsNamespaces() {
        var gateway = new Account("gateway");

        assertThat(gateway.may("create", "pods", namespace)).isTrue();
        for (String other : List.of("default", Installed.NAMESPACE)) {
            assertThat(gateway.may("create", "pods", other)).isFalse();
            assertThat(gateway.may("list", "pods", other)).isFalse();
            assertThat(gateway.may("get", "pods --subresource=log", other)).isFalse();
        }
    }

    @Test
    void furtherTokensComeFromTheirSecret() {
        assertThat(admin("a-token-for-watching", "/api/v1/whoami").ok()).contains("viewer");
    }

    @Test
    void theServiceMonitorsServiceLeadsToEveryReplica() {
        List<EndpointSlice> slices = sluice.client()
                .discovery()
                .v1()
                .endpointSlices()
                .inNamespace(Installed.NAMESPACE)
                .withLabel("kubernetes.io/service-name", "sluice-metrics")
                .list()
                .getItems();
        List<String> scrapes = new ArrayList<>();
        slices.forEach(slice -> slice.getPorts()
                .forEach(port -> slice.getEndpoints().forEach(endpoint -> {
                    String url =
                            "http://" + endpoint.getAddresses().get(0) + ":" + port.getPort() + "/actuator/prometheus";
                    scrapes.add(Command.run("curl", "-fsS", "--oauth2-bearer", sluice.token("metrics"), url)
                            .ok());
                })));

        assertThat(scrapes).hasSize(5).allMatch(scrape -> scrape.contains("jvm_memory_used_bytes"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"alerts.yaml", "dashboard.json"})
    void monitoringAsksOnlyForMetricsThatAreExported(String file) throws IOException {
        List<String> asked = METRIC.matcher(
                        Files.readString(Launcher.CHECKOUT.resolve("helm/sluice/monitoring/" + file)))
                .results()
                .map(MatchResult::group)
                .filter(name -> !name.equals("up"))
                .toList();

        assertThat(asked).hasSizeGreaterThan(10);
        await("the metrics of " + file).untilAsserted(() -> {
            String exported = Installed.SERVICES.stream()
                    .map(service -> sluice.metrics(sluice.pods(service).get(0)))
                    .collect(joining("\n"));
            assertThat(asked)
                    .filteredOn(name -> !exported.contains("\n" + name + "{"))
                    .isEmpty();
        });
    }

    /** The short story. FailoverTest has every fault, under load. */
    @Test
    @Order(Order.DEFAULT + 1)
    void aStandbyTakesOverFromAFrozenLeaderWhichThenEnds() {
        var faults = new Faults(sluice);
        kubectl("scale", "deployment/sluice-rollout", "--replicas=2").ok();
        faults.awaitRecovery("rollout");
        Pod leader = faults.leader("rollout");
        String holder = faults.leaseHolder("rollout");
        int restarts = faults.restarts(leader);

        try (var frozen = faults.freeze(leader)) {
            await("a new leader").until(() -> !holder.equals(faults.leaseHolder("rollout")));
        }

        await("the deposed leader's end").until(() -> faults.restarts(leader) > restarts);
        await("the API")
                .untilAsserted(() -> assertThat(
                                admin(sluice.token("admin"), "/api/v1/services").ok())
                        .contains(host));
    }

    @Test
    @Order(Order.DEFAULT + 2)
    void anUninstallCanLeaveUsersPodsRunning() {
        sluice.uninstall();

        assertThat(sluice.client()
                        .pods()
                        .inNamespace(namespace)
                        .withLabel("serving.knative.dev/service", "hello")
                        .list()
                        .getItems())
                .isNotEmpty()
                .allMatch(pod -> pod.getMetadata().getDeletionTimestamp() == null);
    }

    private static void certify(String secret, String host) {
        String key = files.resolve(secret + ".key").toString();
        String certificate = files.resolve(secret + ".crt").toString();
        Command.run(
                        List.of("openssl req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test".split(" ")),
                        "-addext",
                        "subjectAltName=DNS:" + host,
                        "-keyout",
                        key,
                        "-out",
                        certificate)
                .ok();
        kubectl("create", "secret", "tls", secret, "--key", key, "--cert", certificate)
                .ok();
    }

    private static Command admin(String token, String path) {
        return overTls("admin-tls", "sluice-gateway", ADMIN_HOST, path, "--oauth2-bearer", token);
    }

    private static Command overTls(String secret, String service, String host, String path, String... more) {
        String trusted = files.resolve(secret + ".crt").toString();
        String address = host + ":443:" + sluice.address(service);
        return Command.run(
                List.of("curl", "-fsS", "--cacert", trusted, "--resolve", address, "https://" + host + path), more);
    }
}
