package dev.sluice.e2e.knative;

import static dev.sluice.e2e.knative.Kubectl.annotation;
import static dev.sluice.e2e.knative.Kubectl.condition;
import static dev.sluice.e2e.knative.Kubectl.eventually;
import static dev.sluice.e2e.knative.Kubectl.label;
import static dev.sluice.e2e.knative.Kubectl.mapping;
import static dev.sluice.e2e.knative.Kubectl.service;
import static dev.sluice.e2e.knative.Kubectl.traffic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.SideBySide;
import java.io.IOException;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A Service's life, with kubectl alone. */
public interface WithKubectl {
    Kubectl kubectl();

    @SideBySide
    default void aServiceIsCreatedUpdatedSplitRolledBackAndDeleted() {
        JsonNode created = kubectl().deploy(service("store", "one", ""));
        assertThat(kubectl().call("store").ok().text()).isEqualTo("one");
        assertThat(created.at("/status/url").asString())
                .isEqualTo("http://store." + kubectl().namespace() + ".example.com");
        assertThat(created.at("/spec/template/spec/containers/0/name").asString())
                .isEqualTo("user-container");
        assertThat(kubectl().run("get ksvc store").ok()).contains("LATESTREADY", "store-00001", "True");
        JsonNode configuration = kubectl().get("cfg store");
        JsonNode route = kubectl().get("rt store");
        JsonNode name = kubectl().get("service store");
        for (JsonNode child : List.of(configuration, route, name)) {
            assertThat(child.at("/metadata/ownerReferences/0/uid")).isEqualTo(created.at("/metadata/uid"));
            assertThat(child.at("/metadata/labels/team").asString()).isEqualTo("shop");
            assertThat(label(child, "service")).isEqualTo("store");
            assertThat(annotation(child, "creator")).isNotEmpty().isEqualTo(annotation(created, "creator"));
        }
        assertThat(List.of(configuration, route))
                .allMatch(child ->
                        condition(child, "Ready").path("status").asString().equals("True"));
        assertThat(label(name, "route")).isEqualTo("store");
        assertThat(kubectl()
                        .names("pods -l serving.knative.dev/serviceUID="
                                + created.at("/metadata/uid").asString()))
                .hasSize(1);
        JsonNode revision = kubectl().get("rev store-00001");
        assertThat(revision.at("/metadata/ownerReferences/0/uid")).isEqualTo(configuration.at("/metadata/uid"));
        assertThat(label(revision, "configurationGeneration") + label(revision, "routingState"))
                .isEqualTo("1active");

        try (var load = Load.atRate(5, i -> Answer.later(kubectl().request("store")))) {
            assertThat(traffic(kubectl().deploy(service("store", "two", "")))).containsExactly("100% store-00002");
            assertThat(kubectl().call("store").ok().text()).isEqualTo("two");

            JsonNode split = kubectl()
                    .deploy(service(
                            "store",
                            "two",
                            "{revisionName: store-00001, percent: 50, tag: old}, {percent: 50, tag: new}"));
            assertThat(traffic(split)).containsExactly("50% store-00001 old", "50% store-00002 new");
            assertThat(traffic(kubectl().get("rt store"))).isEqualTo(traffic(split));
            assertThat(kubectl().call("old-store").ok().text()).isEqualTo("one");
            assertThat(kubectl().call("new-store").ok().text()).isEqualTo("two");

            kubectl().deploy(service("store", "two", "{revisionName: store-00001, percent: 100}"));
            assertThat(kubectl().call("store").ok().text()).isEqualTo("one");
            load.finishWithNoneLost();
        }
        assertThat(kubectl().run("describe ksvc store").ok())
                .contains("RolloutStarted", "Traffic goes 100% to store-00002");

        kubectl().run("delete ksvc store").ok();
        kubectl().awaitNames("pods,cfg,rt,rev,services -l serving.knative.dev/service=store");
        assertThat(kubectl().call("store").status()).isEqualTo(404);
    }

    @SideBySide
    default void aFailedRevisionIsRolledBackWithNoEditOfTheSpec() {
        kubectl().deploy(service("cart", "one", ""));
        String broken = service("cart", "two", "")
                .replace("env:", "command: [sh, -c, 'echo no database; exit 3']\n          env:");
        kubectl().apply(broken).ok();

        assertThat(kubectl()
                        .failing("ksvc/cart", "RevisionFailed")
                        .path("message")
                        .asString())
                .contains("cart-00002");
        kubectl().failing("rev/cart-00002", "ExitCode3");
        eventually(
                "the rollback",
                () -> kubectl().run("describe ksvc cart").ok(),
                text -> text.contains("RolloutRolledBack"));

        assertThat(kubectl()
                        .run("wait --for=condition=Ready --timeout=0 ksvc/cart")
                        .status())
                .isNotZero();
        assertThat(traffic(kubectl().get("ksvc cart"))).containsExactly("100% cart-00001");
        assertThat(kubectl().call("cart").ok().text()).isEqualTo("one");
        assertThat(kubectl().fed(broken, "diff -f -").ok()).isEmpty();
        kubectl().run("delete ksvc cart").ok();
    }

    @SideBySide
    default void aMissingImageFailsTheRevisionAndAllThatDependsOnIt() throws IOException {
        try (var registry = new EmptyRegistry()) {
            kubectl()
                    .apply(service("ghost", "one", "").replace("dev.local", registry.address()))
                    .ok();

            JsonNode ready = kubectl().failing("ksvc/ghost", "RevisionFailed");
            assertThat(ready.path("message").asString()).contains("no such image (404)", "test-app:1");
            kubectl().failing("rev/ghost-00001", "ContainerMissing");
            kubectl().failing("cfg/ghost", "RevisionFailed");
            kubectl().failing("rt/ghost", "RevisionMissing");
            kubectl().run("delete ksvc ghost").ok();
        }
    }

    @SideBySide
    default void aHostStaysWithTheNamespaceThatMappedItFirstUntilThatLetsGo() {
        String host = "shop.example.org";
        String rivals = "dm/" + host + " --namespace=default";
        assertThat(kubectl().apply(mapping("a.b.example.com", "first")).refusal())
                .contains("is reserved");
        kubectl().apply(mapping(host, "first")).ok();
        kubectl().failing("dm/" + host, "ResolveFailed");
        kubectl().apply(asleep(service("first", "one", ""))).ok();
        assertThat(kubectl().ready("dm/" + host).at("/status/url").asString()).isEqualTo("http://" + host);

        kubectl()
                .fed(
                        asleep(service("second", "two", "")) + "---\n" + mapping(host, "second"),
                        "apply --namespace=default -f -")
                .ok();
        kubectl().failing(rivals, "DomainAlreadyClaimed");
        assertThat(condition(kubectl().get(rivals), "DomainClaimed")
                        .path("status")
                        .asString())
                .isEqualTo("False");
        assertThat(kubectl().callMapped(host).ok().text()).isEqualTo("one");

        kubectl().run("delete dm/" + host + " ksvc/first").ok();
        kubectl().ready(rivals);
        assertThat(kubectl().callMapped(host).ok().text()).isEqualTo("two");

        kubectl().run("delete " + rivals).ok();
        eventually("the host's end", () -> kubectl().callMapped(host).status(), status -> status == 404);
        kubectl().run("delete ksvc second --namespace=default").ok();
    }

    @SideBySide
    default void aFaultIsRefusedAtOnceInTheWordsOfRest() {
        String misspelt =
                service("typo", "one", "").replace("containers:", "containerConcurency: 4\n      containers:");
        String message = kubectl()
                .rest("PUT", "typo", misspelt)
                .json()
                .at("/errors/0/message")
                .asString();

        assertThat(message).contains("did you mean 'containerConcurrency'");
        assertThat(kubectl().apply(misspelt).refusal()).contains("spec.template.spec.containerConcurency: " + message);
        assertThat(kubectl().fed(misspelt, "apply --dry-run=server -f -").refusal())
                .contains(message);
        kubectl().fed(service("typo", "one", ""), "apply --dry-run=server -f -").ok();
        assertThat(kubectl().rest("GET", "typo", "").status()).isEqualTo(404);
    }

    @SideBySide
    default void theCreatorAndTheLastModifierAreWhoTheApiServerSaw() {
        kubectl()
                .run("create rolebinding editors --clusterrole=edit --user=ci --user=on-call")
                .ok();
        String name = eventually(
                        "the right to edit",
                        () -> kubectl()
                                .fed(
                                        asleep(service("x", "one", "")).replace("name: x", "generateName: job-"),
                                        "create --as=ci -o name -f -"),
                        created -> created.status() == 0)
                .ok();
        assertThat(name).matches(".*/job-\\w{5}");
        kubectl().ready(name);

        kubectl()
                .run("annotate --as=on-call --overwrite " + name + " serving.knative.dev/creator=nobody")
                .ok();
        assertThat(annotation(kubectl().get(name), "creator") + " "
                        + annotation(kubectl().get(name), "lastModifier"))
                .isEqualTo("ci ci");
        kubectl()
                .run("patch --as=on-call --type=merge " + name, "-p", "spec: {template: {spec: {timeoutSeconds: 9}}}")
                .ok();
        JsonNode changed = kubectl().ready(name);
        assertThat(annotation(changed, "creator") + " " + annotation(changed, "lastModifier"))
                .isEqualTo("ci on-call");
        assertThat(annotation(
                        kubectl()
                                .get("rev "
                                        + changed.at("/status/latestCreatedRevisionName")
                                                .asString()),
                        "creator"))
                .isEqualTo("on-call");
    }

    @SideBySide
    default void aServiceHasOneManager() {
        String byObject = asleep(service("by-object", "one", ""));
        kubectl().deploy(byObject);
        kubectl().deploy(byObject.replace("value: one", "value: two"));
        assertThat(kubectl().rest("PUT", "by-object", byObject).toString())
                .contains("409", "managed by its Kubernetes Service");
        assertThat(kubectl().rest("DELETE", "by-object", "").status()).isEqualTo(409);
        kubectl().rest("POST", "by-object/rollouts/undo", "").ok();
        JsonNode undone = eventually(
                "the undo",
                () -> kubectl().get("ksvc by-object"),
                now -> traffic(now).equals(List.of("100% by-object-00001")));
        assertThat(undone.at("/metadata/generation").asInt()).isEqualTo(2);

        String byRest = asleep(service("by-rest", "one", ""));
        kubectl().rest("PUT", "by-rest", byRest).ok();
        assertThat(kubectl().apply(byRest).refusal()).contains("managed over REST");
        kubectl().deploy(byRest.replace("direct}", "direct, sluice.dev/take-over: 'true'}"));
        assertThat(kubectl().names("rev -l serving.knative.dev/service=by-rest"))
                .containsExactly("by-rest-00001");
        assertThat(kubectl().rest("PUT", "by-rest", byRest).status()).isEqualTo(409);
    }

    @SideBySide
    default void aRevisionIsTunedLiveAndDeletedOnceItIsUnrouted() {
        String revisions = "rev -l serving.knative.dev/service=tuned";
        kubectl().deploy(asleep(service("tuned", "one", "")));
        kubectl().deploy(asleep(service("tuned", "two", "")));

        assertThat(kubectl()
                        .run("annotate rev tuned-00002 autoscaling.knative.dev/min-scale=many")
                        .refusal())
                .contains("whole number");
        assertThat(kubectl()
                        .run("patch rev tuned-00002 --type=merge -p", "spec: {timeoutSeconds: 9}")
                        .refusal())
                .contains("never changes");
        kubectl()
                .run("annotate rev tuned-00002 autoscaling.knative.dev/minScale=1")
                .ok();
        eventually(
                "a pod",
                () -> kubectl()
                        .get("rev tuned-00002")
                        .at("/status/actualReplicas")
                        .asInt(0),
                pods -> pods == 1);

        kubectl().run("delete rev tuned-00001 tuned-00002").ok();
        kubectl().awaitNames(revisions, "tuned-00002");
        eventually(
                "the removal",
                () -> kubectl().rest("GET", "tuned/revisions/tuned-00001", "").status(),
                status -> status == 404);
        assertThat(kubectl().call("tuned").ok().text()).isEqualTo("two");
        kubectl().run("delete ksvc tuned").ok();
    }

    @SideBySide
    default void aConfigurationAndARouteStandAlone() {
        String configuration = service("depot", "one", "").replace("kind: Service", "kind: Configuration");
        String route = """
                apiVersion: serving.knative.dev/v1
                kind: Route
                metadata: {name: %s}
                spec:
                  traffic: [{configurationName: depot, percent: 100, tag: now}]
                """;
        kubectl().apply(route.formatted("front")).ok();
        kubectl().failing("rt/front", "ConfigurationMissing");
        kubectl().deploy(configuration);
        eventually("the Route", () -> traffic(kubectl().get("rt front")), List.of("100% depot-00001 now")::equals);
        assertThat(kubectl().ready("rt/front").at("/status/url").asString()).startsWith("http://front.");
        assertThat(kubectl().call("now-front").ok().text()).isEqualTo("one");
        assertThat(kubectl().call("depot").status()).isEqualTo(404);

        kubectl().deploy(configuration.replace("value: one", "value: two"));
        kubectl().ready("rt/front");
        assertThat(kubectl().call("front").ok().text()).isEqualTo("two");

        kubectl().apply(route.formatted("back")).ok();
        assertThat(kubectl().failing("rt/back", "Refused").path("message").asString())
                .contains("\"front\" already");
        kubectl().run("delete rt front back").ok();
        kubectl().awaitNames("pods -l serving.knative.dev/configuration=depot");
        assertThat(kubectl().call("front").status()).isEqualTo(404);
        kubectl().deploy(route.formatted("back"));
        assertThat(kubectl().call("back").ok().text()).isEqualTo("two");
        kubectl().run("delete cfg depot").ok();
        kubectl().awaitNames("pods,rev -l serving.knative.dev/configuration=depot");
        kubectl().failing("rt/back", "ConfigurationMissing");
    }

    /** It is Ready without a pod. */
    static String asleep(String service) {
        return service.replace(
                "  template:\n",
                "  template:\n    metadata: {annotations: {autoscaling.knative.dev/initialScale: '0'}}\n");
    }
}
