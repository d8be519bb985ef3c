package dev.sluice.rollout.progress;

import static java.util.Objects.requireNonNull;

import dev.sluice.rollout.manifest.Target;
import dev.sluice.rollout.progress.Rollout.Hold;
import dev.sluice.rollout.progress.Rollout.Phase;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Assignment;
import dev.sluice.rollout.traffic.Intent;
import dev.sluice.rollout.traffic.Route;
import dev.sluice.rollout.walk.Shares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gets a service's route to its spec: starts a rollout when they differ, runs it, and says what became of it. */
public final class Pilot {
    /** The reason of a rollout for which the cluster has no room. */
    public static final String BLOCKED = "RolloutBlocked";

    private static final String IN_PROGRESS = "RolloutInProgress";

    private final Situation situation;
    private final Definition definition;
    private final List<Note> notes = new ArrayList<>();
    private final List<Target> targets;
    private Rollouts rollouts;
    private @Nullable String latestReady;

    /**
     * The outcome of one moment.
     *
     * @param obstacle why the route is not what the spec says, as the {@code RoutesReady} condition
     * @param wanted the revisions that must be in the plan, routed or not
     */
    public record Outcome(
            Rollouts rollouts,
            Route route,
            @Nullable String latestReady,
            @Nullable Condition obstacle,
            Set<String> wanted,
            List<Note> notes) {}

    private Pilot(Situation situation, Rollouts before, @Nullable String latestReady) {
        this.situation = situation;
        this.definition = situation.definition();
        this.rollouts = before.asOf(definition.generation(), definition.templateGeneration());
        this.targets = rollouts.targets(definition.manifest().traffic());
        this.latestReady = latestReady;
    }

    /**
     * Takes one step.
     *
     * @param promoted the latest ready revision so far
     * @param newestReady what Knative would call so now. That holds where no traffic follows the latest
     */
    public static Outcome advance(
            Situation situation, Rollouts rollouts, @Nullable String promoted, @Nullable String newestReady) {
        var pilot = new Pilot(situation, rollouts, promoted);
        if (pilot.rollouts.rejection() == null && !pilot.guardsTheLatest()) {
            pilot.latestReady = newestReady;
        }
        return pilot.advance();
    }

    private Outcome advance() {
        Route route = situation.route();
        String candidate = candidate();
        Intent intent = situation.intent(targets, candidate == null ? latest() : candidate);
        Shares to = intent.shares();
        supersede(to, candidate);
        Rollout last = rollouts.last();
        if (last == null || !last.running()) {
            if (!route.established() || to.total() != 100 || (candidate == null && to.equals(route.shares()))) {
                return outcome(route.toward(intent), intent.obstacle(), intent);
            }
            if (last != null && last.phase() == Phase.ROLLED_BACK && last.generation() == definition.generation()) {
                return outcome(route, Condition.unmet(Intent.ROUTES_READY, "RolledBack", last.message()), intent);
            }
            if (!situation.informed()) {
                return outcome(
                        route,
                        Condition.unknown(Intent.ROUTES_READY, IN_PROGRESS, "Waiting for the autoscaler."),
                        intent);
            }
            last = start(to, candidate, last);
        }
        return run(last, intent);
    }

    private boolean guardsTheLatest() {
        return situation.route().established()
                && latestReady != null
                && targets.stream().anyMatch(target -> target.revisionName() == null && target.percent() > 0);
    }

    /** The latest created revision, if traffic is to follow it and it has yet to earn that. */
    private @Nullable String candidate() {
        String newest = definition.latestCreated();
        Rollout running = rollouts.running();
        boolean onTrial = running != null && newest.equals(canaryOf(running));
        boolean untried =
                !newest.equals(latestReady) || situation.route().shares().of(newest) == 0;
        return guardsTheLatest() && rollouts.rejection() == null && (onTrial || untried) ? newest : null;
    }

    private String latest() {
        return Objects.requireNonNullElse(latestReady, definition.latestCreated());
    }

    private void supersede(Shares to, @Nullable String candidate) {
        Rollout running = rollouts.running();
        if (running == null || running.generation() == definition.generation()) {
            return;
        }
        boolean sameCanary =
                Objects.equals(candidate, running.phase() == Phase.ROLLING_BACK ? null : canaryOf(running));
        if (sameCanary && to.equals(running.end())) {
            rollouts = rollouts.with(running.following(definition.generation()));
        } else {
            // An undo or a pin that is on its way has chosen its place, and what comes next starts from there.
            boolean chosen = running.canary() == null
                    && running.end().revisions().stream()
                            .allMatch(revision ->
                                    situation.revision(revision).findings().ready());
            Rollout left = chosen ? running.fallingBackTo(running.end()) : running;
            rollouts = rollouts.with(left.ending(Phase.SUPERSEDED, "The spec changed.", situation.now()));
            notes.add(new Note(
                    Event.Reason.ROLLOUT_SUPERSEDED,
                    canaryOf(running),
                    "Rollout " + running.number() + " gives way to a newer spec"));
        }
    }

    private Rollout start(Shares to, @Nullable String candidate, @Nullable Rollout last) {
        Shares from = situation.route().shares();
        boolean midway = last != null
                && last.phase() == Phase.SUPERSEDED
                && situation.route().midway();
        Course before = midway ? requireNonNull(last).course() : null;
        // Midway, both sides have pods for the same traffic, and the earlier canary is no place to go back to.
        int basePods = before != null
                ? before.basePods()
                : from.revisions().stream().mapToInt(situation::readyPods).sum();
        Shares back = before != null ? before.back() : from;
        // The one with most traffic, which beside a pinned revision is not the one that the canary replaces.
        String stable = back.revisions().stream()
                .filter(revision -> !revision.equals(candidate))
                .max(Comparator.comparingInt(back::of))
                .orElse(latest());
        Canary canary = candidate == null ? null : Canary.of(candidate, stable);
        boolean judged = candidate != null && to.of(candidate) > back.of(candidate);
        int number = last == null ? 1 : last.number() + 1;
        notes.add(new Note(Event.Reason.ROLLOUT_STARTED, candidate, "Rollout " + number + " sets out for " + to));
        return new Rollout(
                number,
                definition.generation(),
                situation.actor(),
                situation.now(),
                null,
                new Course(from, to, back, basePods),
                judged ? Phase.JUDGING : Phase.MOVING,
                Hold.NONE,
                "Traffic follows ready pods.",
                canary,
                null);
    }

    private Outcome run(Rollout before, Intent wanted) {
        List<Target> pinned =
                targets.stream().filter(target -> target.revisionName() != null).toList();
        Condition pinnedObstacle = situation.intent(pinned, latest()).obstacle();
        Walker.Step step = new Walker(situation, notes).advance(before, rollouts.walk(), pinnedObstacle);
        Rollout rollout = step.rollout();
        rollouts = rollouts.asking(step.walk()).with(rollout);
        Canary canary = rollout.canary();
        boolean back = rollout.phase() == Phase.ROLLING_BACK || rollout.phase() == Phase.ROLLED_BACK;
        if (canary != null
                && back
                && canary.revision().equals(definition.latestCreated())
                && rollouts.rejection() == null) {
            var rejection =
                    new Rollouts.Rejection(canary.revision(), definition.templateGeneration(), true, rollout.message());
            rollouts = rollouts.overruling(rejection, rollouts.undo());
        }
        if (canary != null
                && (rollout.phase() == Phase.SUCCEEDED
                        || (back && canary.revision().equals(latestReady)))) {
            latestReady = back ? canary.stable() : canary.revision();
        }
        Intent settled = situation.intent(targets, latest());
        if (!rollout.running()) {
            notes.add(new Note(
                    back ? Event.Reason.ROLLOUT_ROLLED_BACK : Event.Reason.ROLLOUT_SUCCEEDED,
                    canaryOf(rollout),
                    "Rollout " + rollout.number() + " ends at " + step.shares()));
            boolean asWritten = settled.shares().equals(step.shares());
            return outcome(
                    asWritten && pinnedObstacle == null
                            ? Route.of(settled)
                            : shifted(step, situation.route().tags()),
                    asWritten
                            ? settled.obstacle()
                            : Condition.unmet(Intent.ROUTES_READY, "RolledBack", rollout.message()),
                    settled);
        }
        Intent heading = back ? settled : wanted;
        Route route = shifted(
                step,
                pinnedObstacle == null
                        ? tags(heading, settled)
                        : situation.route().tags());
        return outcome(route, condition(step, heading.obstacle()), heading);
    }

    private Route shifted(Walker.Step step, List<Assignment> tags) {
        Predicate<String> pinned =
                revision -> targets.stream().anyMatch(target -> revision.equals(target.revisionName()));
        return situation
                .route()
                .shifted(step.shares(), tags, step.spills(), revision -> guardsTheLatest() && !pinned.test(revision));
    }

    /** A tag with no share is a preview, and shows the new revision once that is ready. The others move at the end. */
    private List<Assignment> tags(Intent heading, Intent settled) {
        List<Assignment> tags = new ArrayList<>();
        for (int index = 0;
                index
                        < Math.min(
                                heading.assignments().size(),
                                settled.assignments().size());
                index++) {
            Assignment next = heading.assignments().get(index);
            boolean preview = next.percent() == 0
                    && situation.revision(next.revisionName()).findings().ready();
            if (next.tag() != null) {
                tags.add(preview ? next : settled.assignments().get(index));
            }
        }
        return tags;
    }

    private static Condition condition(Walker.Step step, @Nullable Condition obstacle) {
        Rollout rollout = step.rollout();
        String waitingFor = step.waitingFor();
        if (step.blocked() && waitingFor != null) {
            return Condition.unknown(Intent.ROUTES_READY, BLOCKED, waitingFor);
        }
        return switch (rollout.hold()) {
            case HALTED -> Condition.unmet(Intent.ROUTES_READY, "RolloutHalted", rollout.message());
            case PAUSED, AWAITING_APPROVAL ->
                Condition.unknown(Intent.ROUTES_READY, "RolloutPaused", rollout.message());
            case NONE ->
                obstacle != null && obstacle.failed()
                        ? obstacle
                        : Condition.unknown(
                                Intent.ROUTES_READY,
                                IN_PROGRESS,
                                Objects.requireNonNullElse(waitingFor, rollout.message()));
        };
    }

    private Outcome outcome(Route route, @Nullable Condition obstacle, Intent intent) {
        Set<String> wanted = new TreeSet<>();
        Rollout last = rollouts.last();
        boolean abandoned =
                last != null && last.phase() == Phase.ROLLED_BACK && last.generation() == definition.generation();
        Stream.concat(abandoned ? Stream.of() : intent.assignments().stream(), route.assignments().stream())
                .forEach(assignment -> wanted.add(assignment.revisionName()));
        if (last != null && last.running()) {
            wanted.addAll(last.end().revisions());
            wanted.addAll(last.phase() == Phase.JUDGING ? last.course().back().revisions() : Set.of());
        }
        if (rollouts.rejection() == null && targets.stream().anyMatch(target -> target.revisionName() == null)) {
            wanted.add(definition.latestCreated());
        }
        return new Outcome(rollouts, route, latestReady, obstacle, wanted, notes);
    }

    private static @Nullable String canaryOf(Rollout rollout) {
        return rollout.canary() == null ? null : rollout.canary().revision();
    }
}
