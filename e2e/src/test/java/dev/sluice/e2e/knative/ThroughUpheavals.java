package dev.sluice.e2e.knative;

import static dev.sluice.e2e.harness.Patience.await;
import static dev.sluice.e2e.knative.Kubectl.eventually;
import static dev.sluice.e2e.knative.Kubectl.label;
import static dev.sluice.e2e.knative.Kubectl.service;
import static dev.sluice.e2e.knative.Kubectl.traffic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.Installed;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What happens to the objects while Sluice, its database or Knative comes and goes. */
interface ThroughUpheavals {
    Kubectl kubectl();

    @Test
    default void itStandsAsideForKnativeAndThenAdoptsWhatThatLeft() {
        kubectl()
                .apply(
                        "apiVersion: admissionregistration.k8s.io/v1\nkind: MutatingWebhookConfiguration\nmetadata: {name: webhook.serving.knative.dev}")
                .ok();
        try {
            eventually("the API off", this::state, state -> state.startsWith("off: Knative is installed"));
            assertThat(kubectl().get("mutatingwebhookconfiguration sluice").has("webhooks"))
                    .isFalse();
            playKnative();
            String moved = WithKubectl.asleep(service("moved", "one", ""));
            kubectl().apply(moved).ok();
            // Creation times are whole seconds.
            Instant then = Instant.now().plusSeconds(1);
            await("the next second").until(() -> Instant.now().isAfter(then));
            kubectl().rest("PUT", "moved", moved).ok();
            eventually("its route", () -> kubectl().call("moved").text(), "one"::equals);
            assertThat(kubectl().get("ksvc moved").has("status")).isFalse();
            assertThat(kubectl().rest("GET", "legacy", "").status()).isEqualTo(404);
        } finally {
            kubectl()
                    .run("delete mutatingwebhookconfiguration webhook.serving.knative.dev")
                    .ok();
        }

        JsonNode adopted = kubectl().ready("ksvc/legacy");
        eventually("the API on", this::state, "on"::equals);
        assertThat(traffic(adopted)).containsExactly("100% legacy-00007", "0% legacy-00004 old");
        assertThat(kubectl().call("legacy").ok().revision()).isEqualTo("legacy-00007");
        assertThat(kubectl().call("old-legacy").ok().text()).isEqualTo("four");
        assertThat(kubectl().names("rev -l serving.knative.dev/configuration=legacy"))
                .containsExactly("legacy-00004", "legacy-00007");
        kubectl().ready("dm/legacy.example.org");
        assertThat(kubectl().callMapped("legacy.example.org").ok().revision()).isEqualTo("legacy-00007");
        kubectl().failing("dm/legacy.example.org --namespace=default", "DomainAlreadyClaimed");
        kubectl()
                .run("delete dm/legacy.example.org --namespace=default --timeout=60s")
                .ok();
        kubectl().run("delete dm/legacy.example.org --timeout=60s").ok();
        assertThat(traffic(kubectl().deploy(service("legacy", "eight", "")))).startsWith("100% legacy-00008");
        assertThat(traffic(kubectl().ready("ksvc/moved"))).containsExactly("100% moved-00001");
        eventually(
                "the handover",
                () -> kubectl().rest("DELETE", "moved?dryRun=true", "").status(),
                status -> status == 409);
        kubectl().run("delete ksvc legacy moved").ok();
        kubectl().awaitNames("rt -l serving.knative.dev/service=legacy");
    }

    @Test
    default void anOutageBlocksNoDeletionAndALostDatabaseIsRebuiltFromTheObjects() {
        kubectl().deploy(WithKubectl.asleep(service("doomed", "one", "")));
        kubectl()
                .deploy(service("kept", "one", "")
                        .replace(
                                "  template:\n",
                                "  template:\n    metadata: {annotations: {autoscaling.knative.dev/minScale: '1'}}\n"));
        kubectl().deploy(WithKubectl.asleep(service("kept", "two", "{revisionName: kept-00001, percent: 100}")));
        String pod = kubectl().call("kept").ok().pod();
        kubectl().deploy(Kubectl.mapping("kept.example.org", "kept"));
        kubectl().deploy(Kubectl.mapping("doomed.example.org", "doomed"));
        String objects = "ksvc/kept cfg/kept rt/kept rev/kept-00001 rev/kept-00002 service/kept dm/kept.example.org";
        eventually(
                "the second revision's rest",
                () -> label(kubectl().get("rev kept-00002"), "routingState"),
                "reserve"::equals);
        String versions = versions(objects);

        scale("gateway", 0);
        assertThat(kubectl().apply(service("new", "one", "")).refusal()).contains("failed calling webhook");
        kubectl().run("create configmap unrelated").ok();
        kubectl()
                .run("delete ksvc/doomed dm/doomed.example.org --cascade=foreground --timeout=90s")
                .ok();
        scale("gateway", 1);
        eventually(
                "the webhook",
                () -> kubectl()
                        .fed(service("new", "one", ""), "apply --dry-run=server -f -")
                        .status(),
                status -> status == 0);
        eventually("the deletion", () -> kubectl().rest("GET", "doomed", "").status(), status -> status == 404);
        kubectl().deploy(WithKubectl.asleep(service("new", "one", "")));
        eventually(
                "the host's release",
                () -> Answer.to(kubectl().sluice().admin("/api/v1/domainmappings"))
                        .ok()
                        .text(),
                list -> !list.contains("doomed.example.org"));
        assertThat(versions(objects)).as("writes after a restart").isEqualTo(versions);

        scale("rollout", 0);
        Installed.kubectl(
                        "exec", "sluice-postgres-0", "--", "psql", "-U", "sluice", "-c", "drop schema rollout cascade")
                .ok();
        scale("rollout", 1);
        JsonNode rebuilt = eventually(
                        "the service",
                        () -> kubectl().rest("GET", "kept", ""),
                        answer -> answer.isOk() && !traffic(answer.json()).isEmpty())
                .json();
        assertThat(traffic(rebuilt)).containsExactly("100% kept-00001");
        assertThat(rebuilt.at("/status/latestCreatedRevisionName").asString()).isEqualTo("kept-00002");
        assertThat(kubectl().call("kept").ok().pod()).isEqualTo(pod);
        eventually("its host", () -> kubectl().callMapped("kept.example.org").pod(), pod::equals);
        kubectl().run("delete ksvc/kept dm/kept.example.org").ok();
    }

    @Test
    default void theGatewayCannotPointItsWebhookAtOtherKinds() {
        String gateway = "--as=system:serviceaccount:" + Installed.NAMESPACE + ":sluice-gateway";
        String own = kubectl().get("mutatingwebhookconfiguration sluice").toString();

        assertThat(kubectl()
                        .fed(
                                own.replace("[\"serving.knative.dev\"]", "[\"example.com\"]"),
                                "replace --dry-run=server -f -",
                                gateway)
                        .refusal())
                .contains("only Knative's kinds");
    }

    /** Leaves the objects of a service whose template has changed seven times. */
    private void playKnative() {
        // The older of two mappings is not the one that Knative gave the host to.
        String mapping = Kubectl.mapping("legacy.example.org", "legacy")
                .replace(".org}", ".org, finalizers: [domainmappings.serving.knative.dev]}");
        kubectl().fed(mapping, "apply --namespace=default -f -").ok();
        String spec =
                "{containers: [{name: user-container, image: 'dev.local/test-app:1', env: [{name: TEXT, value: %s}], resources: {}, readinessProbe: {successThreshold: 1, tcpSocket: {port: 0}}}], containerConcurrency: 0, timeoutSeconds: 300, enableServiceLinks: false}";
        String traffic = "[{latestRevision: true, percent: 100}, {revisionName: legacy-00004, percent: 0, tag: old}]";
        String service = create(
                "Service",
                "legacy",
                "",
                "{template: {spec: " + spec.formatted("seven") + "}, traffic: " + traffic + "}");
        String configuration =
                create("Configuration", "legacy", service, "{template: {spec: " + spec.formatted("seven") + "}}");
        create("Route", "legacy", service + ", finalizers: [routes.serving.knative.dev]", "{traffic: " + traffic + "}");
        Map.of(4, "four", 7, "seven").forEach((generation, text) -> {
            String labels =
                    ", labels: {serving.knative.dev/configuration: legacy, serving.knative.dev/configurationGeneration: '"
                            + generation + "', serving.knative.dev/routingState: active}";
            create("Revision", "legacy-0000" + generation, configuration + labels, spec.formatted(text));
            kubectl().setStatus("rev/legacy-0000" + generation, "{conditions: [{type: Ready, status: 'True'}]}");
        });
        kubectl().apply(mapping).ok();
        kubectl().setStatus("dm/legacy.example.org", "{conditions: [{type: DomainClaimed, status: 'True'}]}");
        kubectl().setStatus("ksvc/legacy", """
                {observedGeneration: 1, latestCreatedRevisionName: legacy-00007, latestReadyRevisionName: legacy-00007,
                 traffic: [{revisionName: legacy-00007, latestRevision: true, percent: 100}, {revisionName: legacy-00004, tag: old}]}""");
    }

    /** Gives the metadata of an object that it owns. */
    private String create(String kind, String name, String metadata, String spec) {
        String object = "apiVersion: serving.knative.dev/v1\nkind: %s\nmetadata: {name: %s%s}\nspec: %s"
                .formatted(kind, name, metadata, spec);
        String uid =
                kubectl().fed(object, "create -o jsonpath={.metadata.uid} -f -").ok();
        return ", ownerReferences: [{apiVersion: serving.knative.dev/v1, kind: %s, name: %s, uid: '%s', controller: true}]"
                .formatted(kind, name, uid);
    }

    private String state() {
        return kubectl()
                .get("mutatingwebhookconfiguration sluice")
                .at("/metadata/annotations")
                .path("sluice.dev/knative-api")
                .asString("");
    }

    private String versions(String objects) {
        return kubectl().run("get -o jsonpath={..resourceVersion} " + objects).ok();
    }

    private void scale(String component, int replicas) {
        Installed.kubectl("scale", "deployment/sluice-" + component, "--replicas=" + replicas)
                .ok();
        Installed.kubectl("rollout", "status", "deployment/sluice-" + component).ok();
        await("the pods of " + component)
                .until(() -> kubectl().sluice().pods(component).size() == replicas);
    }
}
