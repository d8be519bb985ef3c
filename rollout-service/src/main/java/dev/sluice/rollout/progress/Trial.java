package dev.sluice.rollout.progress;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.progress.Rollout.Hold;
import dev.sluice.rollout.progress.Rollout.Phase;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.verdict.Verdict;
import dev.sluice.rollout.walk.Pace;
import dev.sluice.rollout.walk.Shares;
import dev.sluice.rollout.walk.Side;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes a rollout that brings a new revision from one step to the next, or turns it back. */
record Trial(Situation situation, Pace pace, List<Note> notes) {
    /** Time for a container's own restarts, and for a fault from before a retry to clear. */
    private static final Duration PATIENCE = Duration.ofSeconds(15);

    Rollout advance(Rollout before) {
        Canary canary = before.canary();
        String watched = canary != null ? canary.revision() : takingRoom(before);
        if (watched == null || before.phase() == Phase.ROLLING_BACK) {
            return before;
        }
        Side side = pace.load().side(watched);
        boolean failing = side.isBroken() || (side.fault() != null && !pace.mayReceive(watched));
        Rollout rollout =
                before.failing(failing ? Objects.requireNonNullElse(before.failingSince(), situation.now()) : null);
        String failure = failureToRun(rollout, side);
        if (failure != null) {
            return rollBack(rollout, watched, watched + " " + failure);
        }
        if (canary == null || rollout.phase() != Phase.JUDGING) {
            return rollout;
        }
        boolean replacesABrokenOne = rollout.course().to().of(canary.stable()) == 0
                && pace.load().side(canary.stable()).isBroken();
        if (replacesABrokenOne && rollout.hold() == Hold.NONE && pace.mayReceive(watched)) {
            return promote(rollout, canary, canary.stable() + " is broken, so its fix goes out at once");
        }
        return judge(rollout, canary);
    }

    /** A pinned revision is not on trial, but one that has taken another's room must run or give it back. */
    private @Nullable String takingRoom(Rollout rollout) {
        List<String> receivers = rollout.course().to().above(rollout.course().back());
        return pace.tight() && !receivers.isEmpty() ? receivers.get(0) : null;
    }

    /** The canary's share at its present step, or so many after. It never goes down, and is none until it can serve. */
    Shares goal(Rollout rollout, Canary canary, int stepsAhead) {
        Course course = rollout.course();
        int end = course.to().of(canary.revision());
        List<Integer> steps = situation.policy().stepsUpTo(end);
        if (canary.step(steps) + stepsAhead >= steps.size() && (stepsAhead > 0 || pace.mayReceive(canary.revision()))) {
            return course.to();
        }
        int step =
                stepsAhead > 0 || pace.mayReceive(canary.revision()) ? steps.get(canary.step(steps) + stepsAhead) : 0;
        int percent = Math.max(step, situation.route().shares().of(canary.revision()));
        return course.back().raise(canary.revision(), percent, course.to());
    }

    private Rollout judge(Rollout before, Canary earlier) {
        Policy policy = situation.policy();
        int end = before.course().to().of(earlier.revision());
        boolean idle = !pace.load().active();
        int share = situation.route().shares().of(earlier.revision());
        boolean atStep = situation.isObserved()
                && before.hold() == Hold.NONE
                && pace.mayReceive(earlier.revision())
                && (idle
                        || (situation.applied()
                                && share >= goal(before, earlier, 0).of(earlier.revision())))
                && (policy.strategy() != Policy.Strategy.BLUE_GREEN || pace.canTake(earlier.revision(), end));
        Observation observation = situation.observation();
        Canary canary = observation == null ? earlier : earlier.observe(observation, atStep, policy.margins());
        Canary.Turn turn = canary.turn(policy, end, atStep, idle);
        // An idle service has nothing to wait for at any step.
        while (turn == Canary.Turn.NEXT_STEP && idle) {
            canary = canary.atNextStep(policy.stepsUpTo(end));
            turn = canary.turn(policy, end, true, true);
        }
        Rollout rollout = before.with(canary);
        Verdict verdict = canary.evidence().verdict(policy.margins());
        String position = canary.revision() + " has " + share + "%";
        return switch (turn) {
            case STAY ->
                atStep ? rollout.saying(position + ", and is being compared with " + canary.stable() + ".") : rollout;
            case STAY_IN_DOUBT -> rollout.saying(position + " for longer, since the evidence is doubtful.");
            case NEXT_STEP -> {
                notes.add(new Note(
                        Event.Reason.ROLLOUT_STEP_PASSED,
                        canary.revision(),
                        canary.revision() + " passed at " + share + "%: " + verdict.evidence()));
                yield rollout.with(canary.atNextStep(policy.stepsUpTo(end)));
            }
            case ASK_FOR_APPROVAL ->
                hold(
                        rollout,
                        Hold.AWAITING_APPROVAL,
                        Event.Reason.ROLLOUT_PAUSED,
                        position + ", and waits for approval: " + summary(verdict) + ". Resume, promote or abort.");
            case PROMOTE -> rollout.hold() == Hold.NONE ? promote(rollout, canary, summary(verdict)) : rollout;
            case REJECT -> reject(rollout, canary, verdict);
        };
    }

    private Rollout reject(Rollout rollout, Canary canary, Verdict verdict) {
        String words = canary.revision() + " is worse than " + canary.stable() + ": " + verdict.evidence() + ".";
        if (!situation.policy().haltOnFailure()) {
            return rollBack(rollout, canary.revision(), words);
        }
        return rollout.hold() == Hold.HALTED
                ? rollout
                : hold(rollout, Hold.HALTED, Event.Reason.ROLLOUT_HALTED, words + " Abort, resume or promote.");
    }

    private String summary(Verdict verdict) {
        if (situation.policy().strategy() != Policy.Strategy.CANARY) {
            return "it is ready, and this strategy has no verdict";
        }
        return (verdict.answer() == Verdict.Answer.WITHIN_MARGIN
                        ? "it is within the margin: "
                        : "the evidence is thin: ")
                + verdict.evidence();
    }

    /** Why the revision must be given up although no request has judged it; null if it needn't be. */
    private @Nullable String failureToRun(Rollout rollout, Side side) {
        Fault fault = side.fault();
        Instant since = rollout.failingSince();
        if (fault == null || since == null) {
            return null;
        }
        Duration failing = Duration.between(since, situation.now());
        boolean hasTraffic = situation.route().shares().of(side.revision()) > 0;
        Duration patience = switch (fault.kind()) {
            case UNSUPPORTED -> Duration.ZERO;
            case CRASH, DEADLINE -> hasTraffic ? Duration.ZERO : PATIENCE;
            // Someone may be about to push the image, make the Secret or add a node.
            case PULL, CONFIG, REFUSED, UNSCHEDULABLE ->
                hasTraffic || pace.tight()
                        ? PATIENCE
                        : situation.progressDeadline().apply(situation.revision(side.revision()));
        };
        String cure = side.lacksRoom() && !pace.tight() ? " A lower sluice.dev/max-surge needs less room." : "";
        return failing.compareTo(patience) >= 0
                ? "failed with " + fault.reason() + ": " + fault.message() + cure
                : null;
    }

    private Rollout hold(Rollout rollout, Hold hold, Event.Reason reason, String words) {
        notes.add(new Note(reason, requireNonNull(rollout.canary()).revision(), words));
        return rollout.holding(hold, words);
    }

    private Rollout promote(Rollout rollout, Canary canary, String because) {
        String words = canary.revision() + " is promoted, since " + because + ".";
        notes.add(new Note(Event.Reason.ROLLOUT_PROMOTED, canary.revision(), words));
        return rollout.entering(Phase.MOVING, words);
    }

    private Rollout rollBack(Rollout rollout, String revision, String words) {
        notes.add(new Note(Event.Reason.ROLLOUT_ROLLING_BACK, revision, words));
        return rollout.entering(Phase.ROLLING_BACK, words);
    }
}
