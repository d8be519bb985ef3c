package dev.sluice.cli.progress;

import dev.sluice.cli.api.ApiFailure;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.cli.terminal.Tone;
import dev.sluice.cli.view.Words;
import java.time.Instant;
import java.util.List;

/** Carries a command that keeps looking through a restart of Sluice or a broken connection, and says so. */
public final class Contact {
    private static final long INTERVAL_MILLIS = 500;

    private final Terminal terminal;
    private String trouble = "";

    public Contact(Terminal terminal) {
        this.terminal = terminal;
    }

    public static void pause() throws InterruptedException {
        Thread.sleep(INTERVAL_MILLIS);
    }

    /** A look that fails for a passing reason is as if it had not been taken. */
    public void attempt(Runnable look) {
        try {
            look.run();
            if (!trouble.isEmpty()) {
                say("Sluice answers again.");
            }
            trouble = "";
        } catch (ApiFailure e) {
            if (!e.isPassing()) {
                throw e;
            }
            if (trouble.isEmpty()) {
                // What the panel shows is stale from now on.
                terminal.show(List.of());
                say("Lost contact, and trying again: " + e.explanation());
            }
            trouble = e.explanation();
        }
    }

    /** Empty if the last look succeeded. */
    String trouble() {
        return trouble;
    }

    private void say(String message) {
        terminal.print(
                Line.of(Tone.FAINT, Words.clock(Instant.now()) + "  ").hang().add(Tone.WARY, message));
    }
}
