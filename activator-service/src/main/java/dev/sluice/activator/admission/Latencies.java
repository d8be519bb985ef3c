package dev.sluice.activator.admission;

import dev.sluice.contract.load.LatencyBuckets;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Counts in {@link LatencyBuckets}. It takes no memory until it has one. */
final class Latencies {
    private long @Nullable [] counts;

    void add(long nanos) {
        if (counts == null) {
            counts = new long[LatencyBuckets.COUNT];
        }
        counts[LatencyBuckets.indexOf(Math.max(0, nanos) / 1000)]++;
    }

    boolean isEmpty() {
        return counts == null;
    }

    List<Long> toList() {
        if (counts == null) {
            return List.of();
        }
        int length = counts.length;
        while (counts[length - 1] == 0) {
            length--;
        }
        return Arrays.stream(counts, 0, length).boxed().toList();
    }
}
