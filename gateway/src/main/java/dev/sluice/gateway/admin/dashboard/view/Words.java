package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.contract.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Figures and times as people read them. */
public final class Words {
    /** In place of a figure that there isn't. */
    public static final String NONE = "–";

    private Words() {}

    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** With a decimal only where it tells something. */
    public static String number(double value) {
        return value >= 10 || Math.abs(value - Math.rint(value)) < 0.05
                ? count(Math.round(value))
                : String.format(Locale.ROOT, "%.1f", value);
    }

    /** Never "0%" for a share that is not nothing. */
    public static String percent(double share) {
        return share > 0 && share < 0.001 ? "<0.1%" : number(100 * share) + "%";
    }

    public static String millis(@Nullable Double millis) {
        if (millis == null) {
            return NONE;
        }
        return millis < 1000 ? number(millis) + " ms" : number(millis / 1000) + " s";
    }

    public static String seconds(long seconds) {
        return Durations.text(Duration.ofSeconds(seconds));
    }

    public static String age(Instant since) {
        Duration age = Duration.between(since, Instant.now());
        if (age.toMinutes() < 1) {
            return Math.max(0, age.toSeconds()) + "s";
        }
        return age.toHours() < 1 ? age.toMinutes() + "m" : age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
    }

    /** {@code ROLLED_BACK} and {@code RolledBack} both become "Rolled back". */
    public static String phrase(String name) {
        return capital(name.replaceAll("(?<=[a-z])(?=[A-Z])|_", " ").toLowerCase(Locale.ROOT));
    }

    public static String capital(String text) {
        return StringUtils.capitalize(text);
    }
}
