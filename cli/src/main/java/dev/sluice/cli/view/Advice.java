package dev.sluice.cli.view;

import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.List;

/** The commands that make sense in a service's present state. */
public final class Advice {
    private Advice() {}

    public static List<Line> on(Service service, Rollout rollout) {
        String name = service.name().asArguments();
        List<Line> lines = new ArrayList<>();
        if (rollout.isRunning() && !rollout.phase().equals("ROLLING_BACK")) {
            lines.add(
                    rollout.hold().equals("NONE")
                            ? line("To hold it here", "rollout pause " + name)
                            : line("To go on", "rollout resume " + name));
            if (rollout.phase().equals("JUDGING")) {
                lines.add(line("To end the trial", "rollout promote " + name));
            }
            lines.add(line("To go back", "rollout abort " + name));
        } else if (service.isUndone()) {
            lines.add(line("To follow the spec again", "rollout retry " + name));
        } else if (service.ready().isFalse() && rollout.turnedBack(service)) {
            lines.add(line("Apply a fix, or try again", "rollout retry " + name));
        } else if (service.ready().isFalse()) {
            lines.add(line("To see its pods and events", "describe " + name));
        }
        return lines;
    }

    public static Line line(String purpose, String command) {
        return Line.of(Tone.FAINT, "  " + purpose + ": ").add("sluice " + command);
    }
}
