package dev.sluice.rollout.progress;

import dev.sluice.rollout.progress.Rollout.Hold;
import dev.sluice.rollout.progress.Rollout.Phase;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.service.Event;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a person can do to a rollout. Asking for what is already so changes nothing and is no error. */
public record Steering(Definition definition, Rollouts rollouts, String actor, Instant now) {

    /** The commands that need no argument. */
    public enum Command {
        PAUSE,
        RESUME,
        /** Ends the trial. Traffic still follows ready pods. */
        PROMOTE,
        ABORT,
        /** Follows the spec again after a rollback, an abort or an undo. */
        RETRY
    }

    /** What came of a command. */
    public sealed interface Result {}

    /** With the revision that is the latest ready from now on, if that changes. */
    public record Changed(Rollouts rollouts, @Nullable String latestReady, Note note) implements Result {}

    /** It was so already. */
    public record Unchanged() implements Result {}

    /** It makes no sense now. */
    public record Refused(String why) implements Result {}

    public Result obey(Command command) {
        if (command == Command.RETRY) {
            return retry();
        }
        Rollout rollout = rollouts.last();
        if (rollout == null) {
            return new Refused("There is no rollout.");
        }
        return switch (rollout.phase()) {
            case JUDGING, MOVING -> steer(command, rollout);
            case ROLLING_BACK, ROLLED_BACK ->
                command == Command.ABORT
                        ? new Unchanged()
                        : new Refused("Rollout " + rollout.number() + " was turned back. Retry it, or apply a fix.");
            case SUCCEEDED, SUPERSEDED ->
                command == Command.PROMOTE || command == Command.RESUME
                        ? new Unchanged()
                        : new Refused("Rollout " + rollout.number() + " is over. To go back, undo it.");
        };
    }

    /** Sends all traffic to a kept revision; by default to the one that had most before the last rollout that succeeded. */
    public Result undo(@Nullable String named, Map<String, Revision> revisions) {
        Rollouts.Undo standing = rollouts.undo();
        if (standing != null && (named == null || named.equals(standing.revision()))) {
            return new Unchanged();
        }
        String target = named != null ? named : previous();
        Revision revision = target == null ? null : revisions.get(target);
        if (revision == null) {
            return new Refused("No earlier revision with traffic is kept. Name one with ?to=REVISION.");
        }
        if (!revision.findings().proven()) {
            return new Refused(revision.name() + " has never been ready, so there is no going back to it.");
        }
        String words =
                actor + " sent all traffic back to " + revision.name() + ", until the spec changes or someone retries.";
        String newest = definition.latestCreated();
        var rejection = revision.name().equals(newest)
                ? null
                : new Rollouts.Rejection(newest, definition.templateGeneration(), false, words);
        return new Changed(
                cutShort(words).overruling(rejection, new Rollouts.Undo(revision.name(), definition.generation())),
                revision.name(),
                new Note(Event.Reason.ROLLOUT_UNDONE, revision.name(), words));
    }

    private Result steer(Command command, Rollout rollout) {
        Canary canary = rollout.canary();
        boolean held = rollout.hold() != Hold.NONE;
        return switch (command) {
            case PAUSE ->
                held
                        ? new Unchanged()
                        : changed(
                                rollout.holding(Hold.PAUSED, actor + " paused the rollout."),
                                Event.Reason.ROLLOUT_PAUSED);
            case RESUME -> {
                Rollout resumed = rollout.holding(Hold.NONE, actor + " resumed the rollout.");
                if (canary != null && held && rollout.hold() != Hold.PAUSED) {
                    resumed = resumed.with(rollout.hold() == Hold.HALTED ? canary.withoutEvidence() : canary.approve());
                }
                yield held ? changed(resumed, Event.Reason.ROLLOUT_RESUMED) : new Unchanged();
            }
            case PROMOTE ->
                rollout.phase() == Phase.MOVING && !held
                        ? new Unchanged()
                        : changed(
                                rollout.entering(Phase.MOVING, actor + " promoted the rollout."),
                                Event.Reason.ROLLOUT_PROMOTED);
            case ABORT ->
                changed(
                        rollout.entering(Phase.ROLLING_BACK, actor + " aborted the rollout."),
                        Event.Reason.ROLLOUT_ROLLING_BACK);
            case RETRY -> retry();
        };
    }

    private Result retry() {
        Rollout last = rollouts.last();
        boolean turnedBack = last != null
                && last.generation() == definition.generation()
                && (last.phase() == Phase.ROLLING_BACK || last.phase() == Phase.ROLLED_BACK);
        if (!turnedBack && rollouts.rejection() == null && rollouts.undo() == null) {
            return new Unchanged();
        }
        String words = actor + " asked to follow the spec again.";
        Rollouts next = cutShort(words);
        if (last != null && !last.running()) {
            // A rollback holds only for the generation of the spec that it belongs to.
            next = next.with(last.following(0));
        }
        return new Changed(
                next.overruling(null, null),
                null,
                new Note(Event.Reason.ROLLOUT_RETRIED, definition.latestCreated(), words));
    }

    private Rollouts cutShort(String words) {
        Rollout running = rollouts.running();
        return running == null ? rollouts : rollouts.with(running.ending(Phase.SUPERSEDED, words, now));
    }

    /** Never a revision that was rolled back since. */
    private @Nullable String previous() {
        Set<String> rejected = rollouts.history().stream()
                .filter(rollout -> rollout.phase() == Phase.ROLLING_BACK || rollout.phase() == Phase.ROLLED_BACK)
                .flatMap(rollout -> Stream.ofNullable(rollout.canary()).map(Canary::revision))
                .collect(Collectors.toSet());
        return rollouts.history().stream()
                .filter(rollout -> rollout.phase() == Phase.SUCCEEDED || rollout.running())
                .flatMap(rollout -> rollout
                        .course()
                        .back()
                        .above(rollout.course().to())
                        .stream()
                        .limit(1))
                .filter(revision -> !rejected.contains(revision))
                .reduce((older, newer) -> newer)
                .orElse(null);
    }

    private Changed changed(Rollout rollout, Event.Reason reason) {
        Canary canary = rollout.canary();
        return new Changed(
                rollouts.with(rollout),
                null,
                new Note(reason, canary == null ? null : canary.revision(), rollout.message()));
    }
}
