package dev.sluice.contract.load;

import java.util.ArrayList;
import java.util.List;

/**
 * How a revision's own pods answered: the evidence for a canary's verdict.
 *
 * @param tries that ended, each try of a retried request by itself. A try that its client gave up on counts, but not as
 *     a failure; one that provably never reached the app doesn't count
 * @param failures tries that ended in a 5xx, a gRPC server failure, a reset or a timeout, also if a retry hid it. On a
 *     sticky split, one user's repeats within ten seconds of a failure count neither here nor as tries
 * @param latencies tries that did not fail, at pods that were not warming up, by their time from being sent to the
 *     response's head or to their client's leaving, in {@link LatencyBuckets}; trailing zeros may be left out
 */
public record Outcomes(long tries, long failures, List<Long> latencies) {
    public static final Outcomes NONE = new Outcomes(0, 0, List.of());

    public Outcomes plus(Outcomes other) {
        return combine(other, 1);
    }

    /** What was added to a running total after it stood at {@code earlier}. */
    public Outcomes since(Outcomes earlier) {
        return combine(earlier, -1);
    }

    private Outcomes combine(Outcomes other, int sign) {
        List<Long> sums = new ArrayList<>(latencies);
        for (int bucket = 0; bucket < other.latencies.size(); bucket++) {
            if (bucket == sums.size()) {
                sums.add(0L);
            }
            sums.set(bucket, sums.get(bucket) + sign * other.latencies.get(bucket));
        }
        return new Outcomes(tries + sign * other.tries, failures + sign * other.failures, sums);
    }
}
