package dev.sluice.cli.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.cli.api.Condition;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** States, times and numbers as people say them. */
public final class Words {
    private Words() {}

    /** One word, so that a table stays easy to cut. */
    public static Line state(Service service) {
        Condition ready = service.ready();
        if (ready.isTrue()) {
            return service.isUndone()
                    ? Line.of(Tone.WARY, "Undone")
                    : Condition.of(service.json(), "FullyScaled").isFalse()
                            ? Line.of(Tone.WARY, "Degraded")
                            : Line.of(Tone.GOOD, "Ready");
        }
        return switch (ready.reason()) {
            case "RolledBack" -> Line.of(Tone.BAD, "RolledBack");
            case "RolloutHalted" -> Line.of(Tone.BAD, "Halted");
            case "RolloutBlocked" -> Line.of(Tone.WARY, "Blocked");
            case "RolloutPaused" -> Line.of(Tone.WARY, "Paused");
            case "RolloutInProgress" -> Line.of(Tone.BUSY, "RollingOut");
            default -> ready.isFalse() ? Line.of(Tone.BAD, "Failed") : Line.of(Tone.BUSY, "Deploying");
        };
    }

    static Line state(Rollout rollout) {
        String state = rollout.hold().equals("NONE") ? rollout.phase() : rollout.hold();
        Tone tone = switch (state) {
            case "SUCCEEDED" -> Tone.GOOD;
            case "JUDGING", "MOVING" -> Tone.BUSY;
            case "ROLLING_BACK", "ROLLED_BACK", "HALTED" -> Tone.BAD;
            default -> Tone.WARY;
        };
        return Line.of(tone, constant(state));
    }

    public static Tone toneOf(JsonNode event) {
        return event.path("type").asString("").equals("Warning") ? Tone.BAD : Tone.PLAIN;
    }

    public static String shares(Map<String, Integer> percents) {
        return percents.isEmpty()
                ? "-"
                : percents.entrySet().stream()
                        .map(share -> share.getKey() + "=" + share.getValue() + "%")
                        .collect(joining(","));
    }

    public static String clock(Instant time) {
        return LocalTime.ofInstant(time.truncatedTo(ChronoUnit.SECONDS), ZoneId.systemDefault())
                .format(DateTimeFormatter.ISO_LOCAL_TIME);
    }

    static String age(JsonNode time) {
        return time.isString() ? span(Duration.between(Instant.parse(time.asString()), Instant.now())) : "-";
    }

    static String span(Duration time) {
        long seconds = Math.max(0, time.toSeconds());
        if (seconds < 120) {
            return seconds + "s";
        }
        return time.toMinutes() < 120
                ? time.toMinutes() + "m"
                : time.toHours() < 48 ? time.toHours() + "h" : time.toDays() + "d";
    }

    /** To a tenth below 10. */
    static String number(double value) {
        long tenths = Math.round(value * 10);
        return tenths >= 100 || tenths % 10 == 0 ? Long.toString(Math.round(value)) : tenths / 10 + "." + tenths % 10;
    }

    /** {@code ROLLED_BACK} as {@code rolled-back}. */
    static String constant(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
