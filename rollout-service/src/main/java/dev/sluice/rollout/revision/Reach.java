package dev.sluice.rollout.revision;

import java.time.Instant;

/** Knative's routing state of a revision, and since when it has had it. */
public record Reach(State state, Instant since) {
    /** All but a reserve revision are in the plan. */
    public enum State {
        /** The latest created, which no target wants, until it has shown that it can become ready. */
        PENDING,
        /** Routed, or waited for by the route. */
        ACTIVE,
        /** Kept without pods, for a rollback. */
        RESERVE
    }

    public Reach becoming(State next, Instant now) {
        return next == state ? this : new Reach(next, now);
    }
}
