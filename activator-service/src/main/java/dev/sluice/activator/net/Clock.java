package dev.sluice.activator.net;

/** The activator's monotonic time: nanoseconds since it started. */
public final class Clock {
    private static final long ORIGIN = System.nanoTime();

    private Clock() {}

    public static long now() {
        return System.nanoTime() - ORIGIN;
    }
}
