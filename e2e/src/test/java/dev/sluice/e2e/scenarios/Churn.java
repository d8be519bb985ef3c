package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Journal;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.SideBySide;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;

/** No request is lost while pods come and go. Under a steady rate, a count of answers serves as the clock. */
public abstract class Churn extends Scenarios {
    private final Length length;

    /** How long the stories run. Only at full length is the window Knative's default. */
    public enum Length {
        SHORT("6s", 6, 1, 2, 3, 4),
        FULL("60s", 12, 2, 5, 8, 40);

        final String window;
        final int mostPods;
        final int waves;
        final int secondsBetweenDeletions;
        final int secondsBetweenCrashes;
        final int probeDelaySeconds;

        Length(String window, int mostPods, int waves, int deletions, int crashes, int probeDelaySeconds) {
            this.window = window;
            this.mostPods = mostPods;
            this.waves = waves;
            this.secondsBetweenDeletions = deletions;
            this.secondsBetweenCrashes = crashes;
            this.probeDelaySeconds = probeDelaySeconds;
        }
    }

    protected Churn(Sluice sluice, Length length) {
        super(sluice);
        this.length = length;
    }

    @Test
    void noPostIsLostOrRunTwiceWhilePodsAreAddedRemovedAndDeleted() throws IOException {
        // At 70% of a target of 16, 20 a second need the least pods and 150 the most.
        try (var journal = new Journal(platform);
                App app = sluice.app("orders")
                        .env("JOURNAL", journal.address())
                        .scaling("window", length.window)
                        .scaling("metric", "rps")
                        .scaling("target", 16)
                        .pods(2, length.mostPods)
                        .deploy();
                Load load = Load.atRate(
                        20,
                        n -> Answer.later(app.request(n % 3, "/?sleep=100&id=" + n)
                                .POST(BodyPublishers.ofString("order " + n))))) {
            for (int wave = 0; wave < length.waves; wave++) {
                deletePodsUntil(app, load, 150, pods -> pods >= length.mostPods);
                deletePodsUntil(app, load, 20, pods -> pods <= 2);
            }

            List<Answer> answers = load.finishWithNoneLost();
            assertThat(journal.ids()).hasSameSizeAs(answers).doesNotHaveDuplicates();
        }
    }

    @Test
    void noGetIsLostWhilePodsAreKilled() {
        try (App app = sluice.app("catalogue").pods(4, 4).deploy();
                Load load = Load.atRate(200, n -> Answer.later(app.request(n % 3, "/?sleep=20")))) {
            for (int kills = 0; kills < (length == Length.FULL ? 5 : 2); kills++) {
                List<Answer> latest = load.awaitMore(200 * length.secondsBetweenCrashes);
                platform.crash(latest.get(latest.size() - 1).ok());
            }
            load.awaitMore(400);

            load.finishWithNoneLost();
            await("four pods again").until(() -> app.servingPods().size() == 4);
        }
    }

    @Test
    void aHardLimitHoldsAcrossActivatorsAndLeavesNoPodIdle() {
        int millis = 200;
        try (App app = sluice.app("single").containerConcurrency(1).pods(5, 5).deploy();
                Load load = Load.fromClients(20, n -> Answer.later(app.request(mostlyFirst(n), "/?sleep=" + millis)))) {
            load.awaitMore(25);
            long began = System.nanoTime();
            List<Answer> measured = load.awaitMore(length == Length.FULL ? 750 : 75);
            double busyPods = measured.size() * millis / ((System.nanoTime() - began) / 1e6);

            assertThat(load.finishWithNoneLost()).extracting(Answer::inFlight).containsOnly(1);
            assertThat(measured.stream().map(Answer::pod).collect(toSet())).hasSize(5);
            if (length == Length.FULL) {
                System.out.printf("Throughput under a limit of 1: %.1f%% of the most possible%n", 100 * busyPods / 5);
                assertThat(busyPods / 5).isGreaterThanOrEqualTo(0.9);
            }
        }
    }

    @SideBySide
    void noProbeComesBeforeItsDelayAlthoughARequestWaits() {
        Map<String, Object> probe = Map.of(
                "httpGet",
                Map.of("path", "/health"),
                "initialDelaySeconds",
                length.probeDelaySeconds,
                "periodSeconds",
                10,
                "failureThreshold",
                1);
        try (App app = sluice.app("slow")
                .sleepingSoon()
                .container("readinessProbe", probe)
                .deploy()) {
            app.awaitAsleep();
            // Kubernetes keeps a container's start in whole seconds.
            Instant woken = Instant.now().truncatedTo(ChronoUnit.SECONDS);

            String pod = app.get("/").ok().pod();

            assertThat(app.call("GET", "/pods/" + pod + "/logs").ok().text().lines())
                    .filteredOn(line -> line.contains("probed at "))
                    .map(line -> Instant.ofEpochMilli(Long.parseLong(line.substring(line.lastIndexOf(' ') + 1))))
                    .isNotEmpty()
                    .allSatisfy(
                            probed -> assertThat(probed).isAfterOrEqualTo(woken.plusSeconds(length.probeDelaySeconds)));
        }
    }

    @SideBySide
    void theOnlyPodFinishesItsWorkAndIsReplacedWhenItIsDeleted() throws IOException {
        try (var journal = new Journal(platform);
                App app = sluice.app("lone")
                        .env("JOURNAL", journal.address())
                        .pods(1, 1)
                        .deploy();
                Load load = Load.atRate(
                        20, n -> Answer.later(app.request(n % 3, "/").POST(BodyPublishers.noBody())))) {
            CompletableFuture<Answer> slow =
                    Answer.later(app.request(2, "/?sleep=6000&id=slow").POST(BodyPublishers.noBody()));
            await("the slow request's start").until(() -> !journal.ids().isEmpty());
            String pod = app.servingPods().get(0);

            platform.delete(app, pod);

            Answer finished = slow.join().ok();
            assertThat(finished.pod()).isEqualTo(pod);
            await("the end of the pod").until(() -> !platform.stillRuns(finished));
            assertThat(app.get("/").ok().pod()).isNotEqualTo(pod);
            load.finishWithNoneLost();
        }
    }

    private void deletePodsUntil(App app, Load load, int perSecond, IntPredicate enough) {
        load.changeRate(perSecond);
        Set<String> deleted = new HashSet<>();
        await("the pods for " + perSecond + " requests a second").until(() -> {
            load.awaitMore(perSecond * length.secondsBetweenDeletions);
            List<String> serving = app.servingPods();
            serving.stream().filter(deleted::add).findFirst().ifPresent(pod -> platform.delete(app, pod));
            return enough.test(serving.size());
        });
    }

    /** Nine requests in ten go to the first activator. */
    private static int mostlyFirst(int request) {
        return Math.max(0, request % 20 - 17);
    }
}
