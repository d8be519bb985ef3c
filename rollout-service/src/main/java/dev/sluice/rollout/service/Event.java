package dev.sluice.rollout.service;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that happened to a service.
 *
 * @param sequence counts the service's events
 * @param actor who asked for it, if anyone did
 */
public record Event(
        long sequence,
        Instant time,
        Reason reason,
        @Nullable String revision,
        String message,
        @Nullable String actor) {
    /** What kind of thing happened. */
    public enum Reason {
        CREATED,
        UPDATED,
        ADOPTED,
        REVISION_READY,
        REVISION_FAILED,
        TRAFFIC_MOVED,
        REVISION_COLLECTED,
        SCALE_OVERRIDDEN,
        SCALE_OVERRIDE_LIFTED,
        ROLLOUT_STARTED,
        ROLLOUT_STEP_PASSED,
        ROLLOUT_PAUSED,
        ROLLOUT_RESUMED,
        ROLLOUT_HALTED,
        ROLLOUT_PROMOTED,
        ROLLOUT_SUCCEEDED,
        ROLLOUT_ROLLING_BACK,
        ROLLOUT_ROLLED_BACK,
        ROLLOUT_SUPERSEDED,
        ROLLOUT_RETRIED,
        ROLLOUT_UNDONE,
        NAME_UNAVAILABLE,
        /** Stored by a later version, under a reason that this one doesn't know. */
        OTHER;

        public boolean isWarning() {
            return this == REVISION_FAILED
                    || this == ROLLOUT_HALTED
                    || this == ROLLOUT_ROLLING_BACK
                    || this == NAME_UNAVAILABLE;
        }
    }
}
