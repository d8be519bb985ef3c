package dev.sluice.cli.view;

import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Tone;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** One rollout: its steps, what it waits for, and the evidence so far. */
public final class RolloutView {
    private RolloutView() {}

    public static List<Line> of(Rollout rollout) {
        JsonNode canary = rollout.json().path("canary");
        String when = rollout.isRunning()
                ? ", began " + Words.age(rollout.json().path("startedAt"))
                : ", ended " + Words.age(rollout.json().path("endedAt"));
        var table = new Table();
        table.row(
                Line.of(Tone.STRONG, "Rollout " + rollout.number()),
                Words.state(rollout).add(when + " ago"));
        if (rollout.phase().equals("JUDGING") && !canary.path("steps").isEmpty()) {
            table.row(label("Steps"), steps(rollout, canary));
        }
        table.row(label(rollout.isRunning() ? "Now" : "Because"), rollout.waitingFor());
        if (canary.at("/tests/errors/canary/all").asLong(0) > 0) {
            table.row(label("Verdict"), verdict(canary.path("verdict")));
            compare(table, "Errors", canary.at("/tests/errors"));
            compare(table, "Slow (p50)", canary.at("/tests/median"));
            compare(table, "Slow (p95)", canary.at("/tests/tail"));
        }
        return table.lines();
    }

    private static Line label(String text) {
        return Line.of(Tone.FAINT, text);
    }

    private static Line steps(Rollout rollout, JsonNode canary) {
        var line = new Line();
        int present = canary.path("step").asInt(0);
        JsonNode steps = canary.path("steps");
        for (int i = 0; i < steps.size(); i++) {
            String step = steps.path(i).asInt(0) + "%";
            if (i < present) {
                line.add(Tone.GOOD, step + " ✓");
            } else {
                line.add(i == present ? Tone.BUSY : Tone.FAINT, i == present ? "[" + step + "]" : step);
            }
            line.add(Tone.FAINT, " → ");
        }
        Duration held = Duration.ofSeconds(canary.path("secondsAtStep").asLong(0));
        return line.add(Tone.FAINT, rollout.intended().getOrDefault(rollout.canary(), 100) + "%")
                .add("   " + Words.span(held) + " at this step");
    }

    private static Line verdict(JsonNode verdict) {
        return switch (verdict.path("answer").asString("")) {
            case "WORSE" -> Line.of(Tone.BAD, "worse");
            case "WITHIN_MARGIN" -> Line.of(Tone.GOOD, "within the margin");
            default ->
                verdict.path("doubtful").asBoolean(false)
                        ? Line.of(Tone.WARY, "in doubt")
                        : Line.of("no harm seen, on thin evidence");
        };
    }

    private static void compare(Table table, String name, JsonNode test) {
        if (test.at("/canary/all").asLong(0) > 0) {
            table.row(
                    label(name),
                    Line.of("canary " + count(test.path("canary")) + "  ")
                            .padTo(28)
                            .add("stable " + count(test.path("stable"))));
        }
    }

    private static String count(JsonNode count) {
        long bad = count.path("bad").asLong(0);
        long all = count.path("all").asLong(0);
        return Words.number(100.0 * bad / Math.max(1, all)) + "% (" + bad + " of " + all + ")";
    }
}
