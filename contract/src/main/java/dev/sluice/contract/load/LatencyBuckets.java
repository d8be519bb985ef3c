package dev.sluice.contract.load;

/** Buckets of latency that every service agrees on: two per doubling, from 128 µs to over an hour. */
public final class LatencyBuckets {
    public static final int COUNT = 52;

    private static final int FIRST_DOUBLING = 7;

    private LatencyBuckets() {}

    public static int indexOf(long micros) {
        int doubling = 63 - Long.numberOfLeadingZeros(micros);
        if (doubling < FIRST_DOUBLING) {
            return 0;
        }
        int half = (int) (micros >> (doubling - 1)) & 1;
        return Math.min(COUNT - 1, 1 + 2 * (doubling - FIRST_DOUBLING) + half);
    }

    /** The least latency that is too long for this bucket. */
    public static long limitMicros(int index) {
        return (2L + index % 2) << (FIRST_DOUBLING - 1 + index / 2);
    }
}
