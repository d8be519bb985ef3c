package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.ApiExtension;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Doors;
import dev.sluice.e2e.harness.SideBySide;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Knative's runtime contract, as an app on Kubernetes sees it. */
public abstract class InsideAPod {
    private final Doors sluice;

    protected InsideAPod(Doors sluice) {
        this.sluice = sluice;
    }

    @SideBySide
    void anAppHasKnativesEnvironmentAndHeadersAndItsOwnUserAndLimits() {
        try (App app = sluice.app("contract")
                .container("ports", List.of(Map.of("containerPort", 8888)))
                .container("securityContext", Map.of("runAsUser", 2020))
                .container("resources", Map.of("limits", Map.of("memory", "128Mi")))
                .env("WHO", "$(K_REVISION) at $(PORT)")
                .deploy()) {
            assertThat(app.get("/env").ok().text().lines())
                    .contains(
                            "PORT=8888",
                            "K_SERVICE=contract",
                            "K_CONFIGURATION=contract",
                            "K_REVISION=contract-00001",
                            "WHO=contract-00001 at 8888");
            assertThat(app.get("/file?path=/proc/self/status").text()).contains("Uid:\t2020");
            assertThat(app.get("/file?path=/dev/stdin").ok().text()).isEmpty();
            assertThat(List.of("memory.max", "memory/memory.limit_in_bytes"))
                    .map(file -> app.get("/file?path=/sys/fs/cgroup/" + file).text())
                    .contains(Integer.toString(128 << 20));

            String headers = Answer.to(app.request(0, "/headers").header("X-Forwarded-For", "192.0.2.7"))
                    .text();
            assertThat(headers)
                    .contains("Host=[" + app.host() + "]", "K-proxy-request=[activator]", "X-forwarded-proto=[http]")
                    .contains("X-forwarded-for=[192.0.2.7, ", "Forwarded=[for=192.0.2.7;")
                    .containsPattern("Traceparent=\\[00-\\p{XDigit}{32}-\\p{XDigit}{16}-0[01]]")
                    .doesNotContain("Knative-serving");
        }
    }

    @SideBySide
    void aRequestThatOutlastsTimeoutSecondsGets504() {
        try (App app = sluice.app("hasty").spec("timeoutSeconds", 1).deploy()) {
            Answer late = app.get("/?sleep=30000");

            assertThat(late.status()).isEqualTo(504);
            assertThat(late.text()).contains("timeoutSeconds");
        }
    }

    @SideBySide
    void aLivenessProbeWithNoPortRestartsTheApp() {
        var probe = Map.of("httpGet", Map.of("path", "/health"), "periodSeconds", 1, "failureThreshold", 1);
        var started = Map.of("tcpSocket", Map.of(), "periodSeconds", 1, "failureThreshold", 180);
        try (App app = sluice.app("lively")
                .pods(1, 1)
                .container("startupProbe", started)
                .container("livenessProbe", probe)
                .deploy()) {
            String pod = app.get("/health?status=500").ok().pod();

            await("a fresh process in the same pod")
                    .until(
                            () -> app.get("/health"),
                            answer -> answer.isOk() && answer.pod().equals(pod));
        }
    }

    @SideBySide
    void anExecProbeThatPassesTooEarlyAlsoWaitsForThePort() {
        try (App app = sluice.app("eager")
                .env("START_MILLIS", 5000)
                .container("readinessProbe", Map.of("exec", Map.of("command", List.of("true"))))
                .deploy()) {
            String pod = app.allPods().get(0).path("name").asString();

            assertThat(app.call("GET", "/pods/" + pod + "/logs").text()).contains("listening");
        }
    }

    @SideBySide
    void anAppOnLoopbackAloneIsToldWhyItIsNotReady() {
        try (App app = sluice.app("shy").env("BIND", "127.0.0.1").progressDeadline("5s")) {
            app.apply().ok();

            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("listen on $PORT at 0.0.0.0, not only at 127.0.0.1");
        }
    }

    /** The webhook adds what KServe's does to a pod with no queue-proxy, but with the test app as the agent. */
    @SideBySide
    void requestsGoThroughTheAgentThatKServeInjects() throws Exception {
        String namespace = sluice.platform().namespace();
        Object image = sluice.platform().testApp().get("image");
        byte[] patch = """
                [{"op": "add", "path": "/spec/containers/-", "value": {"name": "agent", "image": "%s",
                  "env": [{"name": "PORT", "value": "9081"}, {"name": "TEXT", "value": "logged"}],
                  "ports": [{"name": "agent-port", "containerPort": 9081}],
                  "readinessProbe": {"httpGet": {"path": "/", "port": 9081}, "periodSeconds": 1}}}]
                """.formatted(image).getBytes(UTF_8);
        try (var kserve = new ApiExtension(sluice.platform());
                App app = sluice.app("iris-predictor").env("TEXT", "unlogged")) {
            kserve.serve(
                    "/inject",
                    (uri, review) -> Map.of(
                            "apiVersion", "admission.k8s.io/v1",
                            "kind", "AdmissionReview",
                            "response",
                                    Map.of(
                                            "uid",
                                            review.at("/request/uid"),
                                            "allowed",
                                            true,
                                            "patchType",
                                            "JSONPatch",
                                            "patch",
                                            Base64.getEncoder().encodeToString(patch))));
            kserve.register("""
                    apiVersion: admissionregistration.k8s.io/v1
                    kind: MutatingWebhookConfiguration
                    metadata: {name: %1$s}
                    webhooks:
                      - name: agent.example.com
                        admissionReviewVersions: [v1]
                        sideEffects: None
                        clientConfig: {url: "https://HOST:NUMBER/inject", caBundle: CA_BUNDLE}
                        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                        objectSelector: {matchLabels: {serving.knative.dev/service: iris-predictor}}
                        rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
                    """.formatted(namespace));
            Pod trial = new PodBuilder()
                    .withNewMetadata()
                    .withNamespace(namespace)
                    .withName("trial")
                    .addToLabels("serving.knative.dev/service", "iris-predictor")
                    .endMetadata()
                    .withNewSpec()
                    .addNewContainer()
                    .withName("app")
                    .withImage(image.toString())
                    .endContainer()
                    .endSpec()
                    .build();
            await("the webhook")
                    .until(
                            () -> kserve.client().resource(trial).dryRun().create(),
                            pod -> pod.getSpec().getContainers().size() == 2);

            assertThat(app.deploy().sample(6)).containsOnly("logged");
        }
    }
}
