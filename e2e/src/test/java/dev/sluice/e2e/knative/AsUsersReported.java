package dev.sluice.e2e.knative;

import static dev.sluice.e2e.knative.Kubectl.eventually;
import static dev.sluice.e2e.knative.Kubectl.traffic;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.Dependency;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.SideBySide;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** Faults that Knative's users have reported, with manifests in their form: camelCase, and nothing of Sluice's. */
public interface AsUsersReported {
    Kubectl kubectl();

    @SideBySide
    default void aSlowStarterIsNotProbedBeforeItsDelay() {
        kubectl().deploy("""
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: slow-starter
                spec:
                  template:
                    spec:
                      containers:
                        - image: dev.local/test-app:1
                          readinessProbe:
                            httpGet:
                              path: /health
                            initialDelaySeconds: 40
                            periodSeconds: 10
                            failureThreshold: 1
                """);

        String pod = kubectl().call("slow-starter").ok().pod();
        Instant started = Instant.parse(kubectl()
                .get("pod " + pod)
                .at("/status/containerStatuses/0/state/running/startedAt")
                .asString());
        assertThat(kubectl().run("logs " + pod).ok().lines())
                .filteredOn(line -> line.startsWith("probed at "))
                .map(line -> Instant.ofEpochMilli(Long.parseLong(line.replace("probed at ", ""))))
                .isNotEmpty()
                .allSatisfy(probed -> assertThat(probed).isAfterOrEqualTo(started.plusSeconds(40)));
        kubectl().run("delete ksvc slow-starter").ok();
    }

    @SideBySide
    default void initialScaleOutlastsReadinessAndMinScaleChangesLive() {
        String pods = "pods -l serving.knative.dev/service=warmed";
        kubectl().deploy("""
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: warmed
                spec:
                  template:
                    metadata:
                      annotations:
                        autoscaling.knative.dev/initialScale: "3"
                        autoscaling.knative.dev/scaleDownDelay: "10m"
                    spec:
                      containers:
                        - image: dev.local/test-app:1
                """);
        List<String> first = kubectl().names(pods);

        awaitExplanation("warmed", "scale-down-delay is 10m");
        assertThat(kubectl().names(pods)).hasSize(3).isEqualTo(first);

        kubectl()
                .run("annotate rev warmed-00001 autoscaling.knative.dev/minScale=4")
                .ok();
        assertThat(eventually("a fourth pod", () -> kubectl().names(pods), now -> now.size() == 4))
                .containsAll(first);
        kubectl().run("delete ksvc warmed").ok();
    }

    @SideBySide
    default void requestsForARevisionThatLostItsDatabaseGoToTheFixAndItsPodsEnd() throws IOException {
        String ledger = """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: ledger
                spec:
                  template:
                    metadata:
                      annotations:
                        autoscaling.knative.dev/minScale: "1"
                    spec:
                      containers:
                        - image: dev.local/test-app:1
                          env:
                            - name: NEEDS
                              value: %s
                """;
        try (var before = new Dependency(kubectl().sluice().platform());
                var after = new Dependency(kubectl().sluice().platform())) {
            kubectl().deploy(ledger.formatted(before.address()));
            before.goAway();
            kubectl().sluice().platform().crash(kubectl().call("ledger").ok());
            kubectl().failing("rev/ledger-00001", "ExitCode3");
            List<CompletableFuture<Answer>> held = IntStream.range(0, 20)
                    .mapToObj(n -> Answer.later(kubectl().request("ledger").POST(BodyPublishers.noBody())))
                    .toList();

            kubectl().apply(ledger.formatted(after.address())).ok();

            assertThat(held)
                    .allSatisfy(
                            answer -> assertThat(answer.join().ok().revision()).isEqualTo("ledger-00002"));
            kubectl().awaitNames("pods -l serving.knative.dev/revision=ledger-00001");
            kubectl().run("delete ksvc ledger").ok();
        }
    }

    /** At a tenth of the report's rate, beside the other tests. Its full size is among the rollout scenarios. */
    @SideBySide
    default void aModelServerLosesAPodAndGetsANewRevisionUnderLoadWithinItsCallersPatience() {
        String model = """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: model
                spec:
                  template:
                    metadata:
                      annotations:
                        autoscaling.knative.dev/minScale: "2"
                        autoscaling.knative.dev/maxScale: "2"
                    spec:
                      containerConcurrency: 4
                      containers:
                        - image: dev.local/test-app:1
                          env:
                            - name: WARM
                              value: "true"
                            - name: TEXT
                              value: %s
                """;
        kubectl().deploy(model.formatted("one"));
        try (var load = Load.atRate(
                20, n -> Answer.later(kubectl().request("model", "/?sleep=200").POST(BodyPublishers.noBody())))) {
            kubectl()
                    .run("delete pod --wait=false " + load.awaitMore(20).get(0).pod())
                    .ok();
            JsonNode rolledOut = kubectl().deploy(model.formatted("two"));

            assertThat(traffic(rolledOut)).containsExactly("100% model-00002");
            assertThat(load.awaitMore(60).stream()
                            .filter(answer -> answer.text().equals("two"))
                            .map(Answer::pod)
                            .distinct())
                    .hasSize(2);
            assertThat(load.finishWithNoneLost()).allSatisfy(answer -> {
                assertThat(answer.took()).isLessThan(Duration.ofSeconds(5));
                assertThat(answer.inFlight()).isLessThanOrEqualTo(4);
            });
        }
        kubectl().run("delete ksvc model").ok();
    }

    private void awaitExplanation(String service, String words) {
        eventually(words, () -> kubectl().rest("GET", service + "/scaling", "").text(), text -> text.contains(words));
    }
}
