package dev.sluice.rollout.input;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Go's notation for durations, which Knative's settings use: {@code 1m30s}, {@code 1.5h}, {@code 0}. */
final class GoDuration {
    private static final Pattern PART = Pattern.compile("(\\d{1,12}(?:\\.\\d{0,9})?|\\.\\d{1,9})(ns|us|µs|ms|s|m|h)");
    private static final Map<String, Double> NANOS =
            Map.of("ns", 1.0, "us", 1e3, "µs", 1e3, "ms", 1e6, "s", 1e9, "m", 60e9, "h", 3600e9);

    private GoDuration() {}

    static @Nullable Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher part = PART.matcher(text);
        double nanos = 0;
        int read = 0;
        do {
            if (!part.region(read, text.length()).lookingAt()) {
                return null;
            }
            nanos += Double.parseDouble(part.group(1)) * requireNonNull(NANOS.get(part.group(2)));
            read = part.end();
        } while (read < text.length());
        return Duration.ofNanos(Math.round(nanos));
    }
}
