package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static java.util.Collections.frequency;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.SideBySide;
import dev.sluice.e2e.harness.Sluice;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;

/** A service's life: waking, scaling, new revisions, splits and deletion. */
public abstract class Serving extends Scenarios {
    protected Serving(Sluice sluice) {
        super(sluice);
    }

    @SideBySide
    void aRequestWakesASleepingService() {
        try (App app = sluice.app("sleeper").sleepingSoon().deploy()) {
            Answer before = app.get("/").ok();
            app.awaitAsleep();
            await("the end of the pod").until(() -> !platform.stillRuns(before));

            String body = "held ".repeat(200_000).strip();
            Answer after = Answer.to(app.request(1, "/echo").POST(BodyPublishers.ofString(body)));

            assertThat(after.ok().text()).isEqualTo(body);
            assertThat(after.pod()).startsWith("sleeper-00001-deployment-").isNotEqualTo(before.pod());
        }
    }

    @SideBySide
    void loadAddsPodsAndIdlenessRemovesThemAll() {
        try (App app = sluice.app("elastic")
                        .sleepingSoon()
                        .scaling("target", 2)
                        .pods(0, 3)
                        .deploy();
                Load load = Load.fromClients(12, n -> Answer.later(app.request(n % 3, "/?sleep=300")))) {
            await("answers from three pods")
                    .until(() ->
                            load.answers().stream().map(Answer::pod).distinct().count() >= 3);
            assertThat(app.servingPods()).hasSize(3);
            List<Answer> answers = load.finishWithNoneLost();

            app.awaitAsleep();
            await("the end of the pods").until(() -> answers.stream().noneMatch(platform::stillRuns));
        }
    }

    @SideBySide
    void trafficFollowsANewRevisionOnceItIsReady() {
        try (App app = sluice.app("shop")
                        .rollout("step-time", "1s")
                        .env("TEXT", "old")
                        .deploy();
                Load load = Load.atRate(20, n -> Answer.later(app.request(n % 3, "/?sleep=50")))) {
            Answer old = app.get("/").ok();

            app.env("TEXT", "new").env("START_MILLIS", 2000).apply().ok();
            assertThat(app.get("/").text()).isEqualTo("old");
            app.awaitReadyCondition("True");

            assertThat(app.sample(9)).containsOnly("new");
            assertThat(app.status().path("latestReadyRevisionName").asString()).isEqualTo("shop-00002");
            await("the end of the old pod").until(() -> !platform.stillRuns(old));
            load.finishWithNoneLost();
        }
    }

    @SideBySide
    void aRevisionThatCrashesGetsNoTrafficAndSaysWhy() {
        try (App app = sluice.app("fragile").env("TEXT", "good").deploy()) {
            app.env("NEEDS", "tcp://127.0.0.1:1").apply().ok();

            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("fragile-00002", "cannot reach the database");
            assertThat(app.sample(9)).containsOnly("good");
        }
    }

    @SideBySide
    void percentagesSplitTrafficAndTagsReachOneRevision() {
        try (App app = sluice.app("split")
                .rollout("step-time", "1s")
                .env("TEXT", "blue")
                .deploy()) {
            app.env("TEXT", "green")
                    .traffic(List.of(
                            Map.of("revisionName", "split-00001", "percent", 75, "tag", "blue"),
                            Map.of("latestRevision", true, "percent", 25, "tag", "green")))
                    .deploy();

            // Five standard deviations, should the split be drawn at random.
            assertThat(frequency(app.sample(400), "green")).isBetween(57, 143);
            for (int i = 0; i < 10; i++) {
                assertThat(app.getTagged("blue").text()).isEqualTo("blue");
                assertThat(app.getTagged("green").text()).isEqualTo("green");
            }
            assertThat(app.getTagged("red").status()).isEqualTo(404);
        }
    }

    @SideBySide
    void aPinnedRevisionKeepsItsTrafficAndCanBeReturnedTo() {
        List<Map<String, Object>> pinned = List.of(Map.of("revisionName", "pinned-00001", "percent", 100));
        try (App app = sluice.app("pinned")
                .rollout("step-time", "1s")
                .env("TEXT", "first")
                .deploy()) {
            app.env("TEXT", "second").traffic(pinned).deploy();
            assertThat(app.status().path("latestReadyRevisionName").asString()).isEqualTo("pinned-00002");
            assertThat(app.sample(9)).containsOnly("first");

            app.traffic(List.of(Map.of("latestRevision", true, "percent", 100))).deploy();
            assertThat(app.sample(9)).containsOnly("second");

            app.traffic(pinned).deploy();
            assertThat(app.sample(9)).containsOnly("first");
        }
    }

    @SideBySide
    void deletingAServiceEndsItsPodsAndFreesItsName() {
        try (App app =
                sluice.app("passing").env("TEXT", "first life").pods(1, 1).deploy()) {
            Answer served = app.get("/").ok();

            app.call("DELETE", "").ok();

            assertThat(app.call("GET", "").status()).isEqualTo(404);
            await("the end of the route").until(() -> app.get("/").status() == 404);
            await("the end of the pod").until(() -> !platform.stillRuns(served));
            assertThat(app.env("TEXT", "second life").deploy().sample(3)).containsOnly("second life");
        }
    }

    @SideBySide
    void aMappedHostReachesEvenAClusterLocalServiceUntilItIsDeleted() {
        String host = "shop.example.org";
        String path = "/api/v1/namespaces/" + platform.namespace() + "/domainmappings/" + host;
        try (App app = sluice.app("mapped")
                .label("networking.knative.dev/visibility", "cluster-local")
                .deploy()) {
            Answer.to(sluice.admin(path).PUT(BodyPublishers.ofString("""
                    apiVersion: serving.knative.dev/v1beta1
                    kind: DomainMapping
                    spec: {ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: mapped}}
                    """))).ok();
            await("a ready mapping")
                    .until(() -> !Answer.to(sluice.admin(path)).ok().text().contains("Unknown"));

            assertThat(Answer.to(app.request(2, "/headers").setHeader("Host", host))
                            .text())
                    .contains("Host=[" + host + "]");

            Answer.to(sluice.admin(path).DELETE()).ok();
            await("the end of the host")
                    .until(() -> Answer.to(app.request(2, "/").setHeader("Host", host))
                                    .status()
                            == 404);
        }
    }

    @SideBySide
    void anAppSeesKnativesEnvironmentAndNoneOfSluicesSecrets() {
        try (App app = sluice.app("curious").deploy()) {
            String environment = app.get("/env").ok().text();

            assertThat(environment.lines())
                    .contains("K_SERVICE=curious", "K_CONFIGURATION=curious", "K_REVISION=curious-00001")
                    .anyMatch(line -> line.matches("PORT=\\d+"));
            assertThat(environment).doesNotContain(sluice.secrets());
        }
    }

    @SideBySide
    void aClusterLocalServiceIsServedOnlyOnTheInternalListener() {
        try (App app = sluice.app("inside")
                .label("networking.knative.dev/visibility", "cluster-local")
                .deploy()) {
            String host = "inside." + platform.namespace() + ".svc.cluster.local";
            Map<String, Integer> ports = sluice.activators().get(0).ports();

            Answer.to(Answer.request(ports.get("internal"), "/").header("Host", host))
                    .ok();
            assertThat(Answer.to(app.request(0, "/").setHeader("Host", host)).status())
                    .isEqualTo(404);
            assertThat(app.get("/").status()).isEqualTo(404);
        }
    }
}
