package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Dependency;
import dev.sluice.e2e.harness.Launcher.Child;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The autoscaler keeps its floors, its memory and its head. Times are checked only at full length. */
public abstract class Scaling extends Scenarios {
    private final boolean full;

    protected Scaling(Sluice sluice, Churn.Length length) {
        super(sluice);
        this.full = length == Churn.Length.FULL;
    }

    @Test
    void initialScaleIsKeptThroughTheDelayAndThroughACrashOfTheAutoscaler() {
        int delay = full ? 90 : 20;
        try (App app = sluice.app("remembered")
                .sleepingSoon()
                .scaling("initialScale", 3)
                .scaling("scaleDownDelay", delay + "s")
                .deploy()) {
            Instant ready = Instant.now();
            List<String> pods = app.servingPods();
            await("the delay's turn").until(() -> explanation(app).contains("3 were asked for"));
            await("the moment of the crash").until(() -> !full || Instant.now().isAfter(ready.plusSeconds(60)));
            Child autoscaler = sluice.launcher().child("autoscaler");
            autoscaler.process().destroyForcibly();
            sluice.awaitRestartOf(autoscaler);
            if (full) {
                assertThat(app.servingPods()).hasSize(3).hasSameElementsAs(pods);
            }
            app.awaitAsleep();

            List<JsonNode> decisions = await("the last decision's record")
                    .until(
                            () -> oldestFirst(app),
                            all -> all.get(all.size() - 1).path("pods").asInt() == 0);
            Duration sinceReady = Duration.between(ready, firstAt(decisions, "pods", "0", "1", "2"));
            assertThat(decisions).noneMatch(decision -> decision.path("pods").asInt() > 3);
            assertThat(Duration.between(firstAt(decisions, "pods", "3"), firstAt(decisions, "pods", "0", "1", "2")))
                    .isGreaterThanOrEqualTo(ofSeconds(delay));
            if (full) {
                System.out.printf(
                        "With a delay of 90 s and a crash at 60 s, pods began to go after %.1f s%n",
                        sinceReady.toMillis() / 1e3);
                assertThat(sinceReady).isBetween(ofSeconds(87), ofSeconds(93));
            }
        }
    }

    @Test
    void requestsThatWaitForABrokenRevisionAreServedByItsFix() throws IOException {
        try (var database = new Dependency(platform);
                App app = sluice.app("moved")
                        .sleepingSoon()
                        .env("NEEDS", database.address())
                        .deploy()) {
            app.awaitAsleep();
            database.goAway();
            List<CompletableFuture<Answer>> held = IntStream.range(0, 20)
                    .mapToObj(n -> Answer.later(app.request(n % 3, "/").POST(BodyPublishers.noBody())))
                    .toList();
            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("3")
                    .contains("cannot reach the database");
            await("one try at a time").until(() -> app.allPods().size() <= 1);

            app.env("NEEDS", "").apply().ok();

            assertThat(held)
                    .allSatisfy(
                            answer -> assertThat(answer.join().ok().revision()).isEqualTo("moved-00002"));
            Instant served = Instant.now();
            await("the end of the broken pods")
                    .until(() -> app.allPods().stream()
                            .noneMatch(pod -> pod.path("revision").asString().equals("moved-00001")));
            if (full) {
                Duration took = Duration.between(served, Instant.now());
                System.out.printf("Broken pods were gone %.1f s after the fix served%n", took.toMillis() / 1e3);
                assertThat(took).isLessThan(ofSeconds(10));
            }
        }
    }

    @Test
    void aLiveRevisionsBoundsCanBeOverriddenAndTheHistoryShowsIt() {
        try (App app = sluice.app("overridden").sleepingSoon().deploy()) {
            app.call("PUT", "/revisions/overridden-00001/scale", "{\"minScale\": 2}")
                    .ok();
            await("two pods").until(() -> app.servingPods().size() == 2);
            assertThat(explanation(app)).endsWith("min-scale is 2");
            await("their history")
                    .until(() -> app.call("GET", "/scaling/history?range=15m")
                            .ok()
                            .json()
                            .findValuesAsString("readyPods")
                            .contains("2"));

            app.call("DELETE", "/revisions/overridden-00001/scale").ok();
            assertThat(app.awaitAsleep()
                            .status()
                            .path("latestCreatedRevisionName")
                            .asString())
                    .isEqualTo("overridden-00001");
        }
    }

    @Test
    void aTenfoldStepGetsThePodsItNeedsAndLosesNothing() {
        int before = full ? 20 : 6;
        int after = 10 * before;
        int seconds = full ? 60 : 6;
        try (App app = sluice.app("step")
                        .containerConcurrency(4)
                        .env("START_MILLIS", full ? 3000 : 0)
                        .deploy();
                Load load = Load.atRate(before, n -> Answer.later(app.request(0, "/?sleep=200")))) {
            int calm = load.awaitMore(before * seconds / 2).size();
            load.changeRate(after);
            load.awaitMore(after * seconds);
            List<Answer> answers = load.finishWithNoneLost();

            int mostPods = oldestFirst(app).stream()
                    .mapToInt(decision -> decision.path("pods").asInt())
                    .max()
                    .orElseThrow();
            assertThat(mostPods).isBetween(after / 20, 30);
            if (full) {
                long slow = answers.stream()
                        .filter(answer -> answer.took().compareTo(ofSeconds(1)) > 0)
                        .count();
                System.out.printf(
                        "A step to 200 a second: at most %d pods; %d of %d requests over 1 s%n",
                        mostPods, slow, answers.size() - calm);
                assertThat(slow).isLessThanOrEqualTo(2500);
            }
        }
    }

    private static String explanation(App app) {
        return app.call("GET", "/scaling").ok().json().at("/items/0/sentence").asString("");
    }

    private static List<JsonNode> oldestFirst(App app) {
        return app.call("GET", "/scaling/decisions?limit=1000")
                .ok()
                .json()
                .path("items")
                .valueStream()
                .sorted(Comparator.comparingLong(decision -> decision.path("id").asLong()))
                .toList();
    }

    private static Instant firstAt(List<JsonNode> decisions, String field, String... values) {
        return decisions.stream()
                .filter(decision ->
                        List.of(values).contains(decision.path(field).asString()))
                .map(decision -> Instant.parse(decision.path("at").asString()))
                .findFirst()
                .orElseThrow();
    }
}
