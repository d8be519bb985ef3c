package dev.sluice.rollout.progress;

import dev.sluice.contract.plan.Walk;
import dev.sluice.rollout.manifest.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service's rollouts, and where they or a person have overruled its spec. The spec itself is never edited.
 *
 * @param history oldest first; only the last can be running
 * @param walk what the running one asks of the autoscaler
 */
public record Rollouts(
        List<Rollout> history,
        @Nullable Walk walk,
        @Nullable Rejection rejection,
        @Nullable Undo undo) {
    public static final Rollouts NONE = new Rollouts(List.of(), null, null, null);

    private static final int KEPT = 20;

    /**
     * The latest created revision gets no traffic until the template changes or someone retries.
     *
     * @param failure it counts against the service's readiness, which an undo doesn't
     */
    public record Rejection(String revision, long templateGeneration, boolean failure, String message) {}

    /** All traffic goes to this revision until the spec changes or someone retries. */
    public record Undo(String revision, long generation) {}

    public @Nullable Rollout last() {
        return history.isEmpty() ? null : history.get(history.size() - 1);
    }

    public @Nullable Rollout running() {
        Rollout last = last();
        return last != null && last.running() ? last : null;
    }

    /** Drops what a newer spec has made void. */
    Rollouts asOf(long generation, long templateGeneration) {
        return overruling(
                rejection != null && rejection.templateGeneration() == templateGeneration ? rejection : null,
                undo != null && undo.generation() == generation ? undo : null);
    }

    /** The spec's targets, or after an undo its tags alone beside the revision that has all traffic. */
    List<Target> targets(List<Target> written) {
        if (undo == null) {
            return written;
        }
        Stream<Target> tags = written.stream()
                .filter(target -> target.tag() != null)
                .map(target -> new Target(target.tag(), target.revisionName(), 0));
        return Stream.concat(Stream.of(new Target(null, undo.revision(), 100)), tags)
                .toList();
    }

    /** Replaces the rollout of this number, or adds it. */
    Rollouts with(Rollout rollout) {
        List<Rollout> next = new ArrayList<>(history);
        next.removeIf(old -> old.number() == rollout.number() || old.number() <= rollout.number() - KEPT);
        next.add(rollout);
        return new Rollouts(next, rollout.running() ? walk : null, rejection, undo);
    }

    Rollouts asking(Walk next) {
        return new Rollouts(history, next, rejection, undo);
    }

    Rollouts overruling(@Nullable Rejection nextRejection, @Nullable Undo nextUndo) {
        return new Rollouts(history, walk, nextRejection, nextUndo);
    }
}
