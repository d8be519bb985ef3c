package dev.sluice.rollout.progress;

import dev.sluice.contract.plan.Walk;
import dev.sluice.rollout.progress.Rollout.Hold;
import dev.sluice.rollout.progress.Rollout.Phase;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.walk.Budget;
import dev.sluice.rollout.walk.Load;
import dev.sluice.rollout.walk.Pace;
import dev.sluice.rollout.walk.Shares;
import dev.sluice.rollout.walk.Stride;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Takes a running rollout one moment on: the canary's turn, the pods to ask for, and the traffic that they allow. */
final class Walker {
    private final Situation situation;
    private final List<Note> notes;

    /**
     * Where that leaves things.
     *
     * @param spills by revision, where its requests may go when it has no room
     * @param waitingFor what keeps traffic from its goal, if anything does
     * @param blocked that is a lack of room in the cluster
     */
    record Step(
            Rollout rollout,
            Shares shares,
            Map<String, String> spills,
            Walk walk,
            @Nullable String waitingFor,
            boolean blocked) {}

    Walker(Situation situation, List<Note> notes) {
        this.situation = situation;
        this.notes = notes;
    }

    /** {@code obstacle} is what holds up a pinned target, and with it the whole route. */
    Step advance(Rollout before, @Nullable Walk asked, @Nullable Condition obstacle) {
        if (situation.observation() == null && asked != null) {
            // As after a restart. Pods that have not been counted must not be taken for none.
            return new Step(
                    before,
                    situation.route().shares(),
                    situation.route().spills(),
                    asked,
                    "Waiting for the autoscaler.",
                    false);
        }
        Policy policy = situation.policy();
        Load load = situation.load(before.course());
        var budget = new Budget(
                load,
                policy.maxSurge(),
                before.course().revisions(),
                before.course().to());
        var forward = new Pace(load, budget.isTight(), mode(false));
        var trial = new Trial(situation, forward, notes);
        // Pods that found no room get a fresh chance once room is being made for them.
        boolean newlyTight = budget.isTight()
                && asked != null
                && asked.bounds().values().stream().anyMatch(bounds -> bounds.ceiling() == Integer.MAX_VALUE);
        Rollout rollout = trial.advance(newlyTight ? before.failing(null) : before);
        boolean back = rollout.phase() == Phase.ROLLING_BACK;
        var pace = new Pace(load, budget.isTight(), mode(back));
        Stride stride = stride(rollout, trial);
        Walk walk = budget.walk(stride, policy.warmUp());

        String waitingFor = null;
        if (!back && obstacle != null && (obstacle.failed() || !budget.isTight())) {
            waitingFor = obstacle.message();
        } else if (back ? situation.observation() == null : !situation.isObserved()) {
            waitingFor = "Waiting for the activators' reports.";
        }
        // Even a rollout that is held must not leave traffic with a side whose pods it has taken.
        Shares shares = waitingFor != null || (rollout.hold() != Hold.NONE && !budget.isTight())
                ? stride.now()
                : pace.shift(stride, walk);
        if (back && failsMostRequests(rollout)) {
            // Waiting for a pod is better than that.
            shares = rollout.end();
        }
        if (waitingFor == null && rollout.hold() == Hold.NONE) {
            waitingFor = lacking(pace, shares, stride);
        }
        if (shares.equals(rollout.end()) && rollout.phase() != Phase.JUDGING && !isMakingRoom(budget, load, rollout)) {
            rollout = rollout.ending(back ? Phase.ROLLED_BACK : Phase.SUCCEEDED, rollout.message(), situation.now());
        }
        boolean blocked = waitingFor != null
                && stride.end().above(shares).stream()
                        .anyMatch(receiver -> load.side(receiver).lacksRoom());
        return new Step(rollout, shares, spills(rollout, shares), walk, waitingFor, blocked);
    }

    private Pace.Mode mode(boolean back) {
        if (situation.policy().strategy() == Policy.Strategy.BLUE_GREEN) {
            return Pace.Mode.ALL_AT_ONCE;
        }
        return back ? Pace.Mode.HURRIED : Pace.Mode.GRADUAL;
    }

    private Stride stride(Rollout rollout, Trial trial) {
        Shares now = situation.route().shares();
        Canary canary = rollout.canary();
        Shares end = rollout.end();
        boolean held = rollout.hold() != Hold.NONE;
        if (canary != null && rollout.phase() == Phase.JUDGING) {
            return new Stride(
                    now,
                    held ? now : trial.goal(rollout, canary, 0),
                    trial.goal(rollout, canary, 1),
                    rollout.course().back(),
                    end);
        }
        return new Stride(now, held ? now : end, end, now, end);
    }

    private boolean failsMostRequests(Rollout rollout) {
        Canary canary = rollout.canary();
        return canary != null && canary.evidence().showsAnOutage();
    }

    /** What the first revision that is short of its goal, or else of any traffic, is waiting for. */
    private @Nullable String lacking(Pace pace, Shares shares, Stride stride) {
        for (String receiver : stride.goal().above(shares)) {
            return pace.waitingFor(receiver, stride.goal().of(receiver));
        }
        for (String receiver : stride.ahead().above(shares)) {
            int percent = stride.ahead().of(receiver);
            if (pace.mode() == Pace.Mode.ALL_AT_ONCE ? !pace.canTake(receiver, percent) : !pace.mayReceive(receiver)) {
                return pace.waitingFor(receiver, percent);
            }
        }
        return null;
    }

    /** A tight budget holds until the revisions that lost their traffic have left the plan, and their pods are gone. */
    private boolean isMakingRoom(Budget budget, Load load, Rollout rollout) {
        boolean unrouted = situation.applied() && situation.route().shares().equals(rollout.end());
        return budget.isTight()
                && (!unrouted
                        || rollout.course().revisions().stream()
                                .anyMatch(revision -> rollout.end().of(revision) == 0
                                        && load.side(revision).pods() > 0));
    }

    /**
     * Requests spill only between a revision and the one that replaces it, so never across a split that the user wrote.
     * They never spill to a revision that is on trial, or that failed it.
     */
    private Map<String, String> spills(Rollout rollout, Shares shares) {
        Course course = rollout.course();
        List<String> givers = course.back().above(course.to());
        List<String> receivers = course.to().above(course.back());
        if (!rollout.running()
                || givers.size() != 1
                || receivers.size() != 1
                || course.to().of(givers.get(0)) > 0
                || situation.policy().strategy() == Policy.Strategy.BLUE_GREEN) {
            return Map.of();
        }
        Map<String, String> spills = new TreeMap<>(Map.of(receivers.get(0), givers.get(0)));
        if (rollout.phase() == Phase.MOVING && rollout.hold() == Hold.NONE) {
            spills.put(givers.get(0), receivers.get(0));
        }
        spills.entrySet().removeIf(spill -> shares.of(spill.getKey()) == 0 || shares.of(spill.getValue()) == 0);
        return spills;
    }
}
