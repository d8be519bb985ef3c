package dev.sluice.rollout.verdict;

import dev.sluice.contract.load.LatencyBuckets;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.rollout.verdict.SequentialTest.Count;
import java.util.Locale;

/**
 * All that a canary and the stable side have shown over the same seconds, added up across steps.
 *
 * @param median counts as bad what is slower than the stable side's median; the canary's must pass the margin too
 * @param tail the same for the 95th percentile
 * @param stableSoFar where those two are read from
 * @param canaryWaiting like {@code stableWaiting}, what has come since both sides last had something to compare
 */
public record Evidence(
        SequentialTest errors,
        SequentialTest median,
        SequentialTest tail,
        Outcomes stableSoFar,
        Outcomes canaryWaiting,
        Outcomes stableWaiting) {
    public static final Evidence NONE = new Evidence(
            SequentialTest.EMPTY,
            SequentialTest.EMPTY,
            SequentialTest.EMPTY,
            Outcomes.NONE,
            Outcomes.NONE,
            Outcomes.NONE);

    /** False alarms: 1 in 200 for errors and 1 in 400 for each latency, so at most 1% in all. */
    private static final double PROOF_OF_ERRORS = 200;

    private static final double PROOF_OF_SLOWNESS = 400;
    private static final double LEANING = 1.2;

    /** One hiccup can fail several requests together, which the test would take for independent. */
    private static final int FEWEST_BAD = 5;

    private static final int FEWEST_BAD_IF_MOST_FAIL = 3;
    private static final double MEDIAN_MARGIN = 0.05;
    private static final double TAIL_MARGIN = 0.02;

    /** A young process is often this much slower, most of all while it compiles, and no fault of its revision. */
    private static final long FORGIVEN_AT_MEDIAN_MICROS = 10_000;

    private static final long FORGIVEN_AT_TAIL_MICROS = 50_000;

    public Evidence plus(Outcomes canaryNew, Outcomes stableNew, Margins margins) {
        Outcomes canary = canaryWaiting.plus(canaryNew);
        Outcomes stable = stableWaiting.plus(stableNew);
        if (canary.tries() == 0 || stable.tries() == 0) {
            return new Evidence(errors, median, tail, stableSoFar, canary, stable);
        }
        Outcomes known = stableSoFar.plus(stable);
        return new Evidence(
                errors.plus(failures(canary), failures(stable)),
                withSlow(median, bucketAt(known, 0.5), FORGIVEN_AT_MEDIAN_MICROS, canary, stable, margins),
                withSlow(tail, bucketAt(known, 0.95), FORGIVEN_AT_TAIL_MICROS, canary, stable, margins),
                known,
                Outcomes.NONE,
                Outcomes.NONE);
    }

    public Verdict verdict(Margins margins) {
        String failed = "the canary failed " + words(errors.canary()) + ", the stable side " + words(errors.stable());
        int fewest = errors.excess() > 0.5 ? FEWEST_BAD_IF_MOST_FAIL : FEWEST_BAD;
        if (shows(errors, PROOF_OF_ERRORS, margins.errors()) && errors.canary().bad() >= fewest) {
            return new Verdict(Verdict.Answer.WORSE, false, failed);
        }
        // A canary that has taken the only slot has nothing to be compared with.
        if (stableWaiting.tries() == 0 && failsMost(failures(canaryWaiting)) && !failsMost(errors.stable())) {
            return new Verdict(Verdict.Answer.WORSE, false, "the canary failed " + words(failures(canaryWaiting)));
        }
        if (shows(median, PROOF_OF_SLOWNESS, MEDIAN_MARGIN) && median.canary().bad() >= FEWEST_BAD) {
            return new Verdict(Verdict.Answer.WORSE, false, slowWords(median, "median", margins));
        }
        if (shows(tail, PROOF_OF_SLOWNESS, TAIL_MARGIN) && tail.canary().bad() >= FEWEST_BAD) {
            return new Verdict(Verdict.Answer.WORSE, false, slowWords(tail, "95th percentile", margins));
        }
        boolean doubtful = shows(errors, LEANING, margins.errors())
                || shows(median, LEANING, MEDIAN_MARGIN)
                || shows(tail, LEANING, TAIL_MARGIN);
        return !doubtful && errors.mostExcess() <= margins.errors()
                ? new Verdict(Verdict.Answer.WITHIN_MARGIN, false, failed)
                : new Verdict(Verdict.Answer.NOT_ENOUGH_EVIDENCE, doubtful, failed);
    }

    public long canaryTries() {
        return errors.canary().all() + canaryWaiting.tries();
    }

    /** Whether the stable side fails most requests while the canary serves them. */
    public boolean showsACure() {
        return failsMost(errors.stable())
                && errors.canary().all() >= 10
                && errors.canary().share() < 0.1;
    }

    /** Whether the canary fails most requests. */
    public boolean showsAnOutage() {
        return errors.excess() > 0.5 || failsMost(failures(canaryWaiting));
    }

    private static boolean failsMost(Count count) {
        return count.all() >= 10 && count.share() > 0.5;
    }

    private static boolean shows(SequentialTest test, double ratio, double margin) {
        return test.ratio() >= ratio && test.excess() > margin;
    }

    private static Count failures(Outcomes outcomes) {
        return new Count(outcomes.failures(), outcomes.tries());
    }

    /** The canary's limit is rounded up to a bucket's edge, so that rounding never counts against it. */
    private static SequentialTest withSlow(
            SequentialTest test,
            int stableBucket,
            long forgivenMicros,
            Outcomes canary,
            Outcomes stable,
            Margins margins) {
        long limit = LatencyBuckets.limitMicros(stableBucket);
        long allowed = Math.max(limit + forgivenMicros, (long) (limit * (1 + margins.latency())));
        return test.plus(slowerThan(LatencyBuckets.indexOf(allowed - 1), canary), slowerThan(stableBucket, stable));
    }

    private static Count slowerThan(int bucket, Outcomes outcomes) {
        return new Count(countFrom(bucket + 1, outcomes), countFrom(0, outcomes));
    }

    private static int bucketAt(Outcomes outcomes, double percentile) {
        double slower = (1 - percentile) * countFrom(0, outcomes);
        int bucket = 0;
        while (countFrom(bucket + 1, outcomes) > slower) {
            bucket++;
        }
        return bucket;
    }

    private static long countFrom(int bucket, Outcomes outcomes) {
        long count = 0;
        for (int index = bucket; index < outcomes.latencies().size(); index++) {
            count += outcomes.latencies().get(index);
        }
        return count;
    }

    private static String slowWords(SequentialTest test, String percentile, Margins margins) {
        return "the canary was over " + Math.round(100 * margins.latency()) + "% slower than the stable side's "
                + percentile + " in " + words(test.canary()) + "; the stable side passed that " + percentile + " in "
                + words(test.stable());
    }

    private static String words(Count count) {
        return String.format(Locale.ROOT, "%d of %d requests (%.1f%%)", count.bad(), count.all(), 100 * count.share());
    }
}
