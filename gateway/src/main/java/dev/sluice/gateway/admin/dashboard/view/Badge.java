package dev.sluice.gateway.admin.dashboard.view;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.admin.dashboard.api.Pod;
import dev.sluice.gateway.admin.dashboard.api.Revision;
import dev.sluice.gateway.admin.dashboard.api.Rollout;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.util.Locale;

/** A state in words. Its tone only adds colour and shape to what the words say. */
public record Badge(String label, Tone tone) {

    /** Each is a class in the style sheet. */
    public enum Tone {
        BAD,
        WARN,
        BUSY,
        GOOD,
        QUIET;

        public String css() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public static Badge of(Summary.State state) {
        return switch (state) {
            case FAILED -> named(state, Tone.BAD);
            case ERRORS -> new Badge("Failing requests", Tone.BAD);
            case HELD -> new Badge("Rollout held", Tone.WARN);
            case ROLLED_BACK, DEGRADED -> named(state, Tone.WARN);
            case ROLLING_OUT, STARTING -> named(state, Tone.BUSY);
            case SERVING -> named(state, Tone.GOOD);
            case ASLEEP -> named(state, Tone.QUIET);
        };
    }

    public static Badge of(Rollout.Phase phase, Rollout.Hold hold) {
        if (hold != Rollout.Hold.NONE) {
            return named(hold, hold == Rollout.Hold.HALTED ? Tone.BAD : Tone.WARN);
        }
        return switch (phase) {
            case JUDGING -> new Badge("On trial", Tone.BUSY);
            case MOVING -> new Badge("Moving traffic", Tone.BUSY);
            case ROLLING_BACK, ROLLED_BACK -> named(phase, Tone.WARN);
            case SUCCEEDED -> named(phase, Tone.GOOD);
            case SUPERSEDED -> named(phase, Tone.QUIET);
        };
    }

    public static Badge of(Rollout.Verdict verdict) {
        return switch (verdict.answer()) {
            case WORSE -> new Badge("Worse than stable", Tone.BAD);
            case WITHIN_MARGIN -> new Badge("Healthy: within the margin", Tone.GOOD);
            case NOT_ENOUGH_EVIDENCE ->
                verdict.doubtful() ? new Badge("In doubt", Tone.WARN) : named(verdict.answer(), Tone.QUIET);
        };
    }

    public static Badge of(Pod.State state) {
        return named(
                state,
                switch (state) {
                    case PARKING, STARTING -> Tone.BUSY;
                    case SERVING -> Tone.GOOD;
                    case UNREADY -> Tone.WARN;
                    case BROKEN -> Tone.BAD;
                    case PARKED, LEAVING, DRAINING, STOPPING -> Tone.QUIET;
                });
    }

    public static Badge of(Revision.Condition ready) {
        String reason = requireNonNullElse(ready.reason(), "Not ready");
        return switch (ready.status()) {
            case "True" -> new Badge("Ready", Tone.GOOD);
            case "False" -> new Badge(reason, Tone.BAD);
            default -> new Badge(reason, Tone.QUIET);
        };
    }

    private static Badge named(Enum<?> state, Tone tone) {
        return new Badge(Words.phrase(state.name()), tone);
    }
}
