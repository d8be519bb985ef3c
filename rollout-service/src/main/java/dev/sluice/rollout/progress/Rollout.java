package dev.sluice.rollout.progress;

import dev.sluice.rollout.walk.Shares;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change of a service's traffic, running or over.
 *
 * @param generation of the spec that it follows
 * @param actor whose change or command began it; absent in one that was stored without
 * @param message what it is doing or waiting for, or how it ended
 * @param canary set if it brings a new latest revision
 * @param failingSince since when that revision's pods don't start
 */
public record Rollout(
        int number,
        long generation,
        @Nullable String actor,
        Instant startedAt,
        @Nullable Instant endedAt,
        Course course,
        Phase phase,
        Hold hold,
        String message,
        @Nullable Canary canary,
        @Nullable Instant failingSince) {

    /** The first three are running. */
    public enum Phase {
        /** A canary is on trial. */
        JUDGING,
        /** Traffic follows pods to the end. */
        MOVING,
        ROLLING_BACK,
        SUCCEEDED,
        ROLLED_BACK,
        /** Another change came before its end. */
        SUPERSEDED
    }

    /** Why traffic stays as it is until a person acts. */
    public enum Hold {
        NONE,
        PAUSED,
        AWAITING_APPROVAL,
        /** The canary is worse, and the policy is not to roll back. */
        HALTED
    }

    public boolean running() {
        return endedAt == null;
    }

    Shares end() {
        return phase == Phase.ROLLING_BACK ? course.back() : course.to();
    }

    Rollout entering(Phase next, String words) {
        return new Rollout(
                number, generation, actor, startedAt, endedAt, course, next, Hold.NONE, words, canary, failingSince);
    }

    Rollout holding(Hold next, String words) {
        return new Rollout(
                number, generation, actor, startedAt, endedAt, course, phase, next, words, canary, failingSince);
    }

    Rollout saying(String words) {
        return holding(hold, words);
    }

    Rollout with(Canary next) {
        return new Rollout(
                number, generation, actor, startedAt, endedAt, course, phase, hold, message, next, failingSince);
    }

    Rollout failing(@Nullable Instant since) {
        return new Rollout(number, generation, actor, startedAt, endedAt, course, phase, hold, message, canary, since);
    }

    Rollout fallingBackTo(Shares back) {
        var next = new Course(course.from(), course.to(), back, course.basePods());
        return new Rollout(
                number, generation, actor, startedAt, endedAt, next, phase, hold, message, canary, failingSince);
    }

    Rollout following(long newer) {
        return new Rollout(
                number, newer, actor, startedAt, endedAt, course, phase, hold, message, canary, failingSince);
    }

    Rollout ending(Phase last, String words, Instant now) {
        return new Rollout(number, generation, actor, startedAt, now, course, last, Hold.NONE, words, canary, null);
    }
}
