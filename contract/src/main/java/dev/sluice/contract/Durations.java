package dev.sluice.contract;

import java.time.Duration;

/** Durations as Knative's users write them. */
public final class Durations {
    private Durations() {}

    /** Go's notation without its zero parts: {@code 250ms}, {@code 45s}, {@code 10m}, {@code 1h30m}. */
    public static String text(Duration duration) {
        if (duration.toSeconds() == 0) {
            return duration.toMillis() == 0 ? "0s" : duration.toMillis() + "ms";
        }
        return part(duration.toHours(), "h")
                + part(duration.toMinutesPart(), "m")
                + part(duration.toSecondsPart(), "s");
    }

    private static String part(long amount, String unit) {
        return amount == 0 ? "" : amount + unit;
    }
}
