package dev.sluice.cli.progress;

import dev.sluice.cli.api.Condition;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import java.util.Optional;

/** What became of a change, and why. */
public record Outcome(Kind kind, String reason) {
    /** From the best to the worst. Of several services, the worst gives the exit code. */
    public enum Kind {
        READY(0, "is ready"),
        PAUSED(6, "is paused"),
        UNFINISHED(7, "is not done"),
        UNDONE(5, "was undone"),
        SUPERSEDED(5, "was superseded"),
        ROLLED_BACK(4, "was rolled back"),
        FAILED(3, "failed");

        private final int exitCode;
        private final String words;

        Kind(int exitCode, String words) {
            this.exitCode = exitCode;
            this.words = words;
        }

        public int exitCode() {
            return exitCode;
        }

        public String words() {
            return words;
        }
    }

    /**
     * Empty while the change may still go either way. Only the spec that was applied can make it {@code READY}.
     *
     * @param applied the service as the change left it
     * @param rollout its newest, read no later than {@code now}
     */
    public static Optional<Outcome> of(Service applied, Service now, Rollout rollout) {
        if (!now.uid().equals(applied.uid())) {
            return is(Kind.SUPERSEDED, "It was deleted and made again.");
        }
        if (now.generation() > applied.generation()) {
            return is(
                    Kind.SUPERSEDED,
                    "%s applied generation %d before generation %d was seen to be done."
                            .formatted(now.lastModifier(), now.generation(), applied.generation()));
        }
        if (now.observedGeneration() < applied.generation()) {
            return Optional.empty();
        }
        Condition ready = now.ready();
        if (ready.isTrue()) {
            return now.isUndone() ? is(Kind.UNDONE, "An undo overrules its spec.") : is(Kind.READY, "");
        }
        if (ready.isFalse()) {
            return failure(now, rollout);
        }
        return now.routes().reason().equals("RolloutPaused")
                ? is(Kind.PAUSED, now.routes().message())
                : Optional.empty();
    }

    private static Optional<Outcome> failure(Service now, Rollout rollout) {
        if (now.routes().reason().equals("RolloutHalted")) {
            return is(Kind.FAILED, now.routes().message());
        }
        // A canary that crashes may recover and go out after all, and a rollback is over once its traffic is back.
        if (rollout.isRunning()
                && (!rollout.canary().isEmpty() || rollout.phase().equals("ROLLING_BACK"))) {
            return Optional.empty();
        }
        return is(
                rollout.turnedBack(now) ? Kind.ROLLED_BACK : Kind.FAILED,
                now.ready().explanation());
    }

    private static Optional<Outcome> is(Kind kind, String reason) {
        return Optional.of(new Outcome(kind, reason));
    }
}
