package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Launcher.Child;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.Sluice;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** New revisions under load. At full length no rollout setting is made, and times are checked. */
public abstract class Rollouts extends Scenarios {
    private final boolean full;
    private final int perSecond;

    protected Rollouts(Sluice sluice, Churn.Length length) {
        super(sluice);
        this.full = length == Churn.Length.FULL;
        this.perSecond = full ? 200 : 40;
    }

    @Test
    void aNewRevisionWithAHardLimitIsUneventful() {
        rollOutUnderLoad(modelServer("hard").containerConcurrency(4), "hard");
    }

    @Test
    void aNewRevisionWithASoftTargetIsUneventful() {
        rollOutUnderLoad(modelServer("soft").scaling("target", 4), "soft");
    }

    @Test
    void aRevisionThatFailsAFifthOfItsRequestsIsRolledBack() {
        try (App app = modelServer("flawed")
                        .containerConcurrency(4)
                        .rollout("step-time", "15s")
                        .deploy();
                Load load = fullLoad(app)) {
            app.env("FAIL_PERCENT", 20).apply().ok();

            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("flawed-00002 is worse than flawed-00001: the canary failed");
            await("the end of its pods")
                    .until(() -> app.servingPods().stream().allMatch(pod -> pod.startsWith("flawed-00001")));
            assertThat(load.awaitMore(perSecond)).allMatch(Answer::isOk);
            assertThat(app.status().path("latestReadyRevisionName").asString()).isEqualTo("flawed-00001");
            List<Answer> errors =
                    load.answers().stream().filter(answer -> !answer.isOk()).toList();
            System.out.printf(
                    "A revision that fails 20%% of %d a second was rolled back after %d errors%n",
                    perSecond, errors.size());
            assertThat(errors).hasSizeBetween(3, 20).allMatch(answer -> answer.status() == 500);
        }
    }

    @Test
    void aRolloutGoesOnAtItsStepAfterACrashAndCanBeSteeredAndUndone() {
        try (App app = sluice.app("steered")
                        .rollout("canary-steps", "50")
                        .rollout("step-time", "2s")
                        .rollout("pause-at", "50")
                        .rollout("sticky-header", "X-User")
                        .deploy();
                Load load = Load.atRate(
                        30, n -> Answer.later(app.request(n % 3, "/").header("X-User", "user-" + n % 20)))) {
            load.awaitMore(30);
            app.env("TEXT", "new").apply().ok();
            await("the pause").until(() -> rollout(app).path("hold").asString().equals("AWAITING_APPROVAL"));
            long judged = rollout(app).at("/canary/tests/errors/canary/all").asLong();
            Child rollout = sluice.launcher().child("rollout");
            rollout.process().destroyForcibly();
            sluice.awaitRestartOf(rollout);

            assertThat(rollout(app).at("/effective/steered-00002").asInt()).isEqualTo(50);
            assertThat(rollout(app).at("/canary/tests/errors/canary/all").asLong())
                    .isGreaterThanOrEqualTo(judged)
                    .isPositive();
            Map<String, Set<String>> byUser = load.awaitMore(120).stream()
                    .collect(Collectors.groupingBy(
                            answer -> answer.sent("X-User"), Collectors.mapping(Answer::revision, Collectors.toSet())));
            assertThat(Set.copyOf(byUser.values())).containsOnly(Set.of("steered-00001"), Set.of("steered-00002"));

            app.call("POST", "/rollouts/resume").ok();
            app.awaitReadyCondition("True");
            assertThat(app.sample(6)).containsOnly("new");
            app.call("POST", "/rollouts/undo").ok();
            app.awaitReadyCondition("True");
            assertThat(app.sample(6)).containsOnly("ok");
            load.finishWithNoneLost();
        }
    }

    @Test
    void aSingleSlotHoldsItsRequestsThroughTheSwap() {
        try (App app = sluice.app("gpu")
                        .pods(1, 1)
                        .rollout("max-surge", "0")
                        .rollout("step-time", "1s")
                        .deploy();
                Load load = Load.atRate(
                        10, n -> Answer.later(app.request(n % 3, "/").POST(BodyPublishers.noBody())))) {
            load.awaitMore(10);
            app.env("TEXT", "new").apply().ok();
            await("the rollout's end").until(() -> {
                assertThat(app.allPods()).hasSizeLessThanOrEqualTo(1);
                return rollout(app).path("phase").asString().equals("SUCCEEDED");
            });

            assertThat(app.sample(3)).containsOnly("new");
            load.finishWithNoneLost();
        }
    }

    private void rollOutUnderLoad(App unready, String name) {
        try (App app = unready.deploy();
                Load load = fullLoad(app)) {
            int before = load.answers().size();
            Instant began = Instant.now();
            app.env("TEXT", "new").deploy();
            Duration took = Duration.between(began, Instant.now());
            // Until its own code is compiled, Sluice and this client take much of a small machine from the pods.
            await("a calm stretch")
                    .until(() -> load.awaitMore(perSecond * (full ? 20 : 2)).stream()
                            .allMatch(answer -> !full || answer.took().toMillis() < 500));
            List<String> pods = app.servingPods();
            List<Answer> all = load.finishWithNoneLost();
            List<Answer> during = all.subList(before, all.size());

            assertThat(pods).isNotEmpty().allMatch(pod -> pod.startsWith(name + "-00002"));
            assertThat(during).extracting(Answer::pod).containsAll(pods);
            assertThat(rollout(app).path("phase").asString()).isEqualTo("SUCCEEDED");
            if (full) {
                Duration slowest =
                        Collections.max(during.stream().map(Answer::took).toList());
                System.out.printf(
                        "A rollout with a %s limit took %d s: none of %d lost, the slowest %d ms, %d pods at the end%n",
                        name, took.toSeconds(), during.size(), slowest.toMillis(), pods.size());
                assertThat(slowest).isLessThanOrEqualTo(ofSeconds(1));
            }
        }
    }

    /** A pod works on four requests at once, for 200 ms each. */
    private App modelServer(String name) {
        App app = sluice.app(name)
                .env("WORKERS", 4)
                .env("START_MILLIS", full ? 8000 : 0)
                .env("WARM", full);
        return full ? app : app.rollout("step-time", "1s");
    }

    /** Returns once the first revision carries the full rate. It has its pods beforehand: this is not about scaling up. */
    private Load fullLoad(App app) {
        int pods = (int) Math.ceil(perSecond * 0.2 / (4 * 0.7));
        String scale =
                "/revisions/" + app.status().path("latestReadyRevisionName").asString() + "/scale";
        app.call("PUT", scale, "{\"minScale\": " + pods + "}").ok();
        await("the pods for the load").until(() -> app.servingPods().size() == pods);
        Load load = Load.atRate(
                perSecond / 4, n -> Answer.later(app.request(0, "/?sleep=200").POST(BodyPublishers.ofString("input"))));
        load.awaitMore(perSecond * (full ? 2 : 1) / 2);
        load.changeRate(perSecond);
        load.awaitMore(perSecond * (full ? 20 : 2));
        app.call("DELETE", scale).ok();
        return load;
    }

    private static JsonNode rollout(App app) {
        return app.call("GET", "/rollouts").ok().json().at("/items/0");
    }
}
