package dev.sluice.autoscaler.fleet;

import dev.sluice.contract.load.LatencyBuckets;
import dev.sluice.contract.load.RevisionLoad;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sums up a revision's seconds for its history. A span in which nothing happened yields nothing. */
public final class Tally {
    public static final int SPAN_SECONDS = 10;

    private final long[] latencies = new long[LatencyBuckets.COUNT];
    private long requests;
    private long errors;
    private double demandSeconds;
    private int mostWaiting;
    private int wantedPods;
    private int readyPods;
    private boolean podsChanged;

    /**
     * The span that began at {@code from}. The pods are those at its end.
     *
     * @param demandSeconds demand in pods, summed over the seconds
     */
    public record Sums(
            Instant from,
            long requests,
            long errors,
            List<Long> latencies,
            double demandSeconds,
            int mostWaiting,
            int wantedPods,
            int readyPods) {}

    void add(RevisionLoad load) {
        requests += load.arrived();
        errors += load.failed();
        for (int bucket = 0;
                bucket < Math.min(latencies.length, load.latencies().size());
                bucket++) {
            latencies[bucket] += load.latencies().get(bucket);
        }
    }

    void addSecond(double demandPods, int waiting) {
        demandSeconds += demandPods;
        mostWaiting = Math.max(mostWaiting, waiting);
    }

    void count(int wanted, int ready, boolean knownAlready) {
        podsChanged |= !knownAlready && (wanted != wantedPods || ready != readyPods);
        wantedPods = wanted;
        readyPods = ready;
    }

    boolean isEmpty() {
        return !podsChanged && requests == 0 && errors == 0 && demandSeconds == 0;
    }

    /** Returns the sums once a span ends with this second. */
    @Nullable
    Sums close(Instant now) {
        long second = now.getEpochSecond();
        if (isEmpty() || (second + 1) % SPAN_SECONDS != 0) {
            return null;
        }
        var sums = new Sums(
                Instant.ofEpochSecond(second + 1 - SPAN_SECONDS),
                requests,
                errors,
                Arrays.stream(latencies).boxed().toList(),
                demandSeconds,
                mostWaiting,
                wantedPods,
                readyPods);
        Arrays.fill(latencies, 0);
        requests = 0;
        errors = 0;
        demandSeconds = 0;
        mostWaiting = 0;
        podsChanged = false;
        return sums;
    }
}
