package dev.sluice.rollout.verdict;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Tests whether bad answers are likelier from the canary than from the stable side.
 *
 * <p>Take a few seconds in which the canary had a share p of the requests. If both sides are alike, each bad answer is
 * the canary's with probability p, whatever the rate was in those seconds, so an outage that hits both shows nothing.
 * If the canary's rate is θ times the other's, that probability is pθ / (pθ + 1 − p). The product of the ratios of the
 * two likelihoods, averaged over a few sizes of harm, is a nonnegative supermartingale while the sides are alike. By
 * Ville's inequality it then ever reaches N with a chance of at most 1/N, however often it is read.
 *
 * @param logRatios one for each of {@link #HARMS}
 */
public record SequentialTest(Count canary, Count stable, List<Double> logRatios, double weight, double weightedExcess) {
    /** Added shares of bad answers, from barely past the margin to an outage. */
    private static final List<Double> HARMS = List.of(0.01, 0.04, 0.16, 0.6);

    /** Far past any threshold. It keeps the ratio finite, and lowering it is always valid. */
    private static final double LARGEST_LOG = 30;

    static final SequentialTest EMPTY =
            new SequentialTest(new Count(0, 0), new Count(0, 0), Collections.nCopies(HARMS.size(), 0.0), 0, 0);

    /** So many bad answers of so many. */
    public record Count(long bad, long all) {
        Count plus(Count other) {
            return new Count(bad + other.bad, all + other.all);
        }

        double share() {
            return all == 0 ? 0 : (double) bad / all;
        }

        /** With one more bad answer than was seen, so that a short run of none is not taken for certainty. */
        double variance() {
            double share = (bad + 1.0) / (all + 2);
            return share * (1 - share) / (all + 1);
        }
    }

    /** Adds what both sides did in the same seconds. */
    SequentialTest plus(Count canaryNow, Count stableNow) {
        if (canaryNow.all() == 0 || stableNow.all() == 0) {
            return this;
        }
        Count both = canaryNow.plus(stableNow);
        double p = (double) canaryNow.all() / both.all();
        double usual = (stable.bad() + 0.5) / (stable.all() + 100);
        List<Double> next = new ArrayList<>();
        for (int index = 0; index < HARMS.size(); index++) {
            double harm = HARMS.get(index);
            // θ may depend on the past and on these seconds' totals, but not on how they divide between the sides.
            double base = Math.max(usual, (both.bad() - 2.0) / both.all() - harm * p);
            double theta = (base + harm) / base;
            double gain = canaryNow.bad() * Math.log(theta) - both.bad() * Math.log(p * theta + 1 - p);
            next.add(Math.min(LARGEST_LOG, logRatios.get(index) + gain));
        }
        double pairs = p * stableNow.all();
        return new SequentialTest(
                canary.plus(canaryNow),
                stable.plus(stableNow),
                next,
                weight + pairs,
                weightedExcess + pairs * (canaryNow.share() - stableNow.share()));
    }

    /** How many times likelier the answers so far are from a worse canary than from an equal one. */
    public double ratio() {
        return logRatios.stream().mapToDouble(Math::exp).average().orElseThrow();
    }

    /**
     * The canary's share of bad answers, less the stable side's, with Mantel and Haenszel's weights. The totals would
     * mislead: an outage during a small step falls mostly on the stable side.
     */
    double excess() {
        return weight == 0 ? 0 : weightedExcess / weight;
    }

    /** Two standard errors above {@link #excess}. */
    double mostExcess() {
        return excess() + 2 * Math.sqrt(canary.variance() + stable.variance());
    }
}
