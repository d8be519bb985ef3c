package dev.sluice.rollout.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.load.LatencyBuckets;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.manifest.RolloutAnnotations;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** How often whole canaries, with the default policy, come to the wrong end. */
class VerdictRatesTest {
    static final int ROLLOUTS = 1000;
    static final Policy POLICY =
            new RolloutAnnotations(Field.of(Map.of()), new ClusterDefaults(Map.of()).configMap("rollout")).policy();

    /** A side's share of failures at each second, and its log-normal latency. */
    record Behaviour(DoubleUnaryOperator failing, double medianSeconds, double sigma) {}

    @Test
    void atMostOnePercentOfHealthyRolloutsAreRolledBack() {
        long rolledBack = rolledBack("healthy", random -> {
            double usual = List.of(0.0, 0.001, 0.01, 0.05).get(random.nextInt(4));
            double outageAt = random.nextInt(3) == 0 ? random.nextInt(45) : Double.POSITIVE_INFINITY;
            double outage = random.nextDouble(0.05, 1);
            var both = behaviour(random, second -> second >= outageAt && second < outageAt + 20 ? outage : usual);
            return run(random, Math.pow(10, random.nextDouble(-1, 3)), both, both);
        });

        assertThat(rolledBack).isLessThanOrEqualTo(ROLLOUTS / 100);
    }

    @Test
    void twoPercentMoreErrorsAreCaught() {
        long rolledBack = rolledBack(
                "2% more errors",
                random -> {
                    double usual = random.nextDouble(0.001);
                    var stable = behaviour(random, second -> usual);
                    var canary = new Behaviour(second -> usual + 0.02, stable.medianSeconds(), stable.sigma());
                    return run(random, busy(random), canary, stable);
                });

        assertThat(rolledBack).isGreaterThanOrEqualTo(ROLLOUTS * 99 / 100);
    }

    @Test
    void doubledLatencyIsCaught() {
        long rolledBack = rolledBack("doubled latency", random -> {
            var stable = behaviour(random, second -> 0.001);
            var canary = new Behaviour(stable.failing(), 2 * stable.medianSeconds(), stable.sigma());
            return run(random, busy(random), canary, stable);
        });

        assertThat(rolledBack).isGreaterThanOrEqualTo(ROLLOUTS * 99 / 100);
    }

    @Test
    void aRiseFromAHundredthOfAPercentToAlmostOneIsCaughtAt200PerSecond() {
        var random = new SplittableRandom(1);
        var stable = behaviour(random, second -> 0.0001);
        var canary = new Behaviour(second -> 0.008, stable.medianSeconds(), stable.sigma());

        assertThat(IntStream.range(0, 100).filter(each -> run(random, 200, canary, stable) == Canary.Turn.REJECT))
                .hasSizeGreaterThanOrEqualTo(90);
    }

    @Test
    void anOutageOfBothSidesDuringTheFirstStepDoesNotHideABadCanary() {
        var random = new SplittableRandom(1);
        var stable = behaviour(random, second -> second < 10 ? 0.5 : 0);
        var canary = new Behaviour(second -> second < 10 ? 0.52 : 0.04, stable.medianSeconds(), stable.sigma());

        assertThat(IntStream.range(0, 20)).allMatch(each -> run(random, 200, canary, stable) == Canary.Turn.REJECT);
    }

    @Test
    void aQuietCanaryThatFailsEverythingStaysOnTrialUntilThatIsShown() {
        var random = new SplittableRandom(1);
        var stable = behaviour(random, second -> 0);
        var canary = new Behaviour(second -> 1, stable.medianSeconds(), stable.sigma());

        assertThat(IntStream.range(0, 100).filter(each -> run(random, 0.5, canary, stable) == Canary.Turn.REJECT))
                .hasSizeGreaterThanOrEqualTo(95);
    }

    static long rolledBack(String kind, Function<SplittableRandom, Canary.Turn> rollout) {
        long count = IntStream.range(0, ROLLOUTS)
                .filter(seed -> rollout.apply(new SplittableRandom(seed)) == Canary.Turn.REJECT)
                .count();
        System.out.println(kind + ": " + count + " of " + ROLLOUTS + " rolled back");
        return count;
    }

    /** Half of them at the hardest rate, 50 a second. */
    static double busy(SplittableRandom random) {
        return random.nextBoolean() ? 50 : 50 * Math.pow(10, random.nextDouble());
    }

    /** Medians of 25 ms to 2 s. Below that, twice as long is within what is forgiven. */
    static Behaviour behaviour(SplittableRandom random, DoubleUnaryOperator failing) {
        return new Behaviour(failing, 0.025 * Math.pow(80, random.nextDouble()), random.nextDouble(0.05, 0.8));
    }

    static Canary.Turn run(SplittableRandom random, double rate, Behaviour canarySide, Behaviour stableSide) {
        Canary canary = Canary.of("canary", "stable");
        Outcomes canaryTotal = Outcomes.NONE;
        Outcomes stableTotal = Outcomes.NONE;
        for (int second = 0; second < 700; second++) {
            double share = POLICY.steps().get(canary.step(POLICY.steps())) / 100.0;
            boolean warming = second < POLICY.warmUp().toSeconds();
            canaryTotal = canaryTotal.plus(oneSecond(random, rate * share, canarySide, second, warming));
            stableTotal = stableTotal.plus(oneSecond(random, rate * (1 - share), stableSide, second, false));
            var seen = Map.of("canary", seen(canaryTotal), "stable", seen(stableTotal));
            canary = canary.observe(
                    new Observation(Instant.EPOCH, Instant.ofEpochSecond(second), true, seen), true, POLICY.margins());
            Canary.Turn turn = canary.turn(POLICY, 100, true, false);
            if (turn == Canary.Turn.REJECT || turn == Canary.Turn.PROMOTE) {
                return turn;
            }
            canary = turn == Canary.Turn.NEXT_STEP ? canary.atNextStep(POLICY.steps()) : canary;
        }
        throw new AssertionError("A rollout outlasted its ten minutes");
    }

    static Outcomes oneSecond(SplittableRandom random, double rate, Behaviour side, int second, boolean warming) {
        long tries = 0;
        long failures = 0;
        long[] latencies = new long[LatencyBuckets.COUNT];
        for (double at = random.nextExponential() / rate; at < 1; at += random.nextExponential() / rate) {
            tries++;
            if (random.nextDouble() < side.failing().applyAsDouble(second)) {
                failures++;
            } else if (!warming) {
                latencies[
                        LatencyBuckets.indexOf((long)
                                (1e6 * side.medianSeconds() * Math.exp(side.sigma() * random.nextGaussian())))]++;
            }
        }
        return new Outcomes(tries, failures, Arrays.stream(latencies).boxed().toList());
    }

    static Observation.Seen seen(Outcomes total) {
        return new Observation.Seen(true, 0, 0, 0, 1, total);
    }
}
