package dev.sluice.e2e.knative;

import static dev.sluice.e2e.knative.Kubectl.condition;
import static dev.sluice.e2e.knative.Kubectl.eventually;
import static dev.sluice.e2e.knative.Kubectl.label;
import static dev.sluice.e2e.knative.Kubectl.traffic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.SideBySide;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The calls that kn and KServe make, with the empty values that their Go types add. */
public interface AsClientsDo {
    Kubectl kubectl();

    @SideBySide
    default void knCreatesUpdatesAppliesDescribesListsAndDeletes() {
        kubectl().fed("""
                {"apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "kn", "creationTimestamp": null},
                 "spec": {"template": {
                   "metadata": {"creationTimestamp": null, "annotations": {"autoscaling.knative.dev/initial-scale": "0",
                     "client.knative.dev/updateTimestamp": "2026-01-01T00:00:00Z", "client.knative.dev/user-image": "dev.local/test-app:1"}},
                   "spec": {"containers": [{"name": "", "image": "dev.local/test-app:1", "resources": {}}]}}},
                 "status": {}}""", "create -f -").ok();
        JsonNode created = kubectl().ready("ksvc/kn");
        assertThat(created.at("/status/observedGeneration")).isEqualTo(created.at("/metadata/generation"));

        // Update reads the latest Revision, and writes the whole Service back.
        JsonNode latest = kubectl()
                .get("rev " + created.at("/status/latestCreatedRevisionName").asString());
        assertThat(latest.at("/spec/containers/0/image"))
                .isEqualTo(created.at("/spec/template/spec/containers/0/image"));
        ObjectNode written = (ObjectNode) created.deepCopy();
        written.withObject("/spec/template/spec/containers/0/readinessProbe/tcpSocket")
                .put("port", 0);
        written.withObject("/metadata").remove("resourceVersion");
        kubectl().fed(written.toString(), "replace -f -").ok();
        assertThat(kubectl()
                        .ready("ksvc/kn")
                        .at("/status/latestReadyRevisionName")
                        .asString())
                .isEqualTo("kn-00001");

        // Apply sends a merge patch, and tells a change by the generations in the answer.
        String patch =
                "spec: {template: {metadata: {name: kn-blue}, spec: {containers: [{image: 'dev.local/test-app:1', args: [blue]}]}}}";
        assertThat(generations(patch)).isEqualTo("3 2");
        kubectl().ready("ksvc/kn");
        assertThat(generations(patch)).isEqualTo("3 3");
        assertThat(kubectl()
                        .run("patch ksvc kn --type=merge -p", patch.replace("[blue]", "[green]"))
                        .refusal())
                .contains("revisions never change");

        // Describe and the list of revisions need an integer generation, and annotations to write into.
        assertThat(kubectl()
                        .get("rev -l serving.knative.dev/service=kn")
                        .path("items")
                        .valueStream())
                .allMatch(revision -> !revision.at("/metadata/annotations").isEmpty())
                .map(revision ->
                        revision.at("/metadata/name").asString() + " " + label(revision, "configurationGeneration"))
                .containsExactly("kn-00001 1", "kn-blue 2");

        kubectl().run("delete ksvc kn --cascade=foreground --timeout=90s").ok();
        assertThat(kubectl().names("cfg,rt,rev -l serving.knative.dev/service=kn"))
                .isEmpty();
        eventually("its end", () -> kubectl().rest("GET", "kn", "").status(), status -> status == 404);
    }

    @SideBySide
    default void kserveRunsACanaryBesideItsPinnedPredecessor() {
        String predictor = """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: iris-predictor
                  labels: {component: predictor, serving.kserve.io/inferenceservice: iris}
                  annotations: {serving.knative.dev/rollout-duration: 3s}
                spec:
                  template:
                    metadata:
                      labels: {component: predictor, serving.kserve.io/inferenceservice: iris}
                      annotations:
                        autoscaling.knative.dev/class: kpa.autoscaling.knative.dev
                        autoscaling.knative.dev/min-scale: "1"
                        internal.serving.kserve.io/storage-initializer-sourceuri: s3://models/%s
                    spec:
                      containerConcurrency: 0
                      timeoutSeconds: 60
                      responseStartTimeoutSeconds: 60
                      containers:
                        - {name: kserve-container, image: "dev.local/test-app:1", resources: {limits: {cpu: "1", memory: 256Mi}}}
                  traffic: [%s]
                """;
        kubectl().deploy(predictor.formatted("one", "{latestRevision: true, percent: 100}"));
        String canary = predictor.formatted(
                "two",
                "{latestRevision: true, percent: 10}, {revisionName: iris-predictor-00001, latestRevision: false, percent: 90, tag: prev}");
        JsonNode split = kubectl().deploy(canary);

        assertThat(traffic(split)).containsExactly("10% iris-predictor-00002", "90% iris-predictor-00001 prev");
        assertThat(split.at("/status/latestReadyRevisionName").asString()).isEqualTo("iris-predictor-00002");
        assertThat(split.at("/status/address/url").asString()).endsWith(".svc.cluster.local");
        assertThat(List.of("ConfigurationsReady", "RoutesReady"))
                .allMatch(
                        type -> condition(split, type).path("status").asString().equals("True"));
        assertThat(kubectl().call("prev-iris-predictor").ok().revision()).isEqualTo("iris-predictor-00001");
        assertThat(kubectl().names("pods -l serving.knative.dev/revision=iris-predictor-00002"))
                .isNotEmpty();
        // It updates only if a dry run's defaulted answer differs from what is there.
        String rehearsed = kubectl()
                .fed(canary, "replace --dry-run=server -o jsonpath={.spec} -f -")
                .ok();
        assertThat(JsonMapper.shared().readTree(rehearsed)).isEqualTo(split.path("spec"));
        kubectl().run("delete ksvc iris-predictor").ok();
    }

    private String generations(String patch) {
        return kubectl()
                .run(
                        "patch ksvc kn --type=merge -p",
                        patch,
                        "-o",
                        "jsonpath={.metadata.generation} {.status.observedGeneration}")
                .ok();
    }
}
