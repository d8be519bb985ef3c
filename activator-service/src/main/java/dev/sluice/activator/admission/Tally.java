package dev.sluice.activator.admission;

import dev.sluice.contract.load.LatencyBuckets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One revision's counts since the last report. */
final class Tally {
    long arrived;
    long completed;
    long serviceNanos;
    long busyNanos;
    long failed;

    private long @Nullable [] latencies;

    void ended(long nanosToHead, boolean failure) {
        if (latencies == null) {
            latencies = new long[LatencyBuckets.COUNT];
        }
        latencies[LatencyBuckets.indexOf(Math.max(0, nanosToHead) / 1000)]++;
        if (failure) {
            failed++;
        }
    }

    boolean isEmpty() {
        return arrived == 0 && busyNanos == 0 && latencies == null;
    }

    List<Long> latencies() {
        if (latencies == null) {
            return List.of();
        }
        int length = latencies.length;
        while (latencies[length - 1] == 0) {
            length--;
        }
        return Arrays.stream(latencies, 0, length).boxed().toList();
    }
}
