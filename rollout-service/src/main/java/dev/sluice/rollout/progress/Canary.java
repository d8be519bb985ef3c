package dev.sluice.rollout.progress;

import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.rollout.verdict.Evidence;
import dev.sluice.rollout.verdict.Margins;
import dev.sluice.rollout.verdict.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new revision on trial: which step it is at, for how long, and what it has shown.
 *
 * @param passed the percentage of the last step that it passed, or -1. The policy's steps may change meanwhile
 * @param arrived the requests whose lot has fallen on it, about
 * @param heldSeconds for how long it has had this step's share with all reports coming in
 * @param last the totals that the evidence has been read up to
 */
public record Canary(
        String revision,
        String stable,
        int passed,
        double arrived,
        double heldSeconds,
        boolean approved,
        Evidence evidence,
        @Nullable Reading last) {

    /** A longer gap between observations was an outage, which is no time on trial. */
    private static final double LONGEST_TICK_SECONDS = 3;

    /** Both sides' running totals at one moment. */
    public record Reading(Instant since, Instant at, Outcomes canary, Outcomes stable) {}

    /** What is to happen now. */
    public enum Turn {
        STAY,
        /** It has had its time, and the evidence leans against it. */
        STAY_IN_DOUBT,
        ASK_FOR_APPROVAL,
        NEXT_STEP,
        PROMOTE,
        REJECT
    }

    public static Canary of(String revision, String stable) {
        return new Canary(revision, stable, -1, 0, 0, false, Evidence.NONE, null);
    }

    /** Takes in an observation. The step's clock runs only if {@code counting}. */
    public Canary observe(Observation observation, boolean counting, Margins margins) {
        Observation.Seen mine = observation.revisions().get(revision);
        Observation.Seen theirs = observation.revisions().get(stable);
        if (mine == null
                || !observation.complete()
                || (last != null && !observation.at().isAfter(last.at()))) {
            return this;
        }
        Outcomes stableTotal = theirs != null ? theirs.outcomes() : last != null ? last.stable() : Outcomes.NONE;
        var now = new Reading(observation.since(), observation.at(), mine.outcomes(), stableTotal);
        if (last == null || !last.since().equals(now.since())) {
            return new Canary(revision, stable, passed, arrived, heldSeconds, approved, evidence, now);
        }
        Outcomes canaryNew = now.canary().since(last.canary());
        Outcomes stableNew = now.stable().since(last.stable());
        if (!counting && canaryNew.tries() == 0 && stableNew.tries() == 0) {
            return this;
        }
        double seconds = Math.min(
                LONGEST_TICK_SECONDS, Duration.between(last.at(), now.at()).toMillis() / 1e3);
        // Until it has traffic, the stable side's requests have no counterpart from the same seconds.
        boolean comparable =
                counting || canaryNew.tries() > 0 || evidence.errors().canary().all() > 0;
        return new Canary(
                revision,
                stable,
                passed,
                arrived + mine.arrivalRate() * seconds,
                heldSeconds + (counting ? seconds : 0),
                approved,
                comparable ? evidence.plus(canaryNew, stableNew, margins) : evidence,
                now);
    }

    /**
     * Decides.
     *
     * @param endPercent its share once it is promoted
     * @param atStep it has this step's share, and can go on
     * @param idle no request has come for a whole window, so none can be expected to bring evidence
     */
    public Turn turn(Policy policy, int endPercent, boolean atStep, boolean idle) {
        Verdict verdict = evidence.verdict(policy.margins());
        if (verdict.answer() == Verdict.Answer.WORSE) {
            return Turn.REJECT;
        }
        if (evidence.showsACure()) {
            return Turn.PROMOTE;
        }
        if (!atStep) {
            return Turn.STAY;
        }
        List<Integer> steps = policy.stepsUpTo(endPercent);
        int step = step(steps);
        if (step >= steps.size()) {
            return Turn.PROMOTE;
        }
        int percent = steps.get(step);
        if (percent > 0 && !approved) {
            if (!idle && heldSeconds < policy.stepTime().toSeconds()) {
                return Turn.STAY;
            }
            if ((verdict.doubtful() || seemsToHang()) && heldSeconds < policy.longestStepSeconds(steps.size())) {
                return Turn.STAY_IN_DOUBT;
            }
        }
        boolean lastStep = step == steps.size() - 1;
        boolean thin = lastStep && policy.pauseOnThinEvidence() && verdict.answer() != Verdict.Answer.WITHIN_MARGIN;
        if (!approved && (thin || policy.pausesAt(percent, endPercent))) {
            return Turn.ASK_FOR_APPROVAL;
        }
        return lastStep ? Turn.PROMOTE : Turn.NEXT_STEP;
    }

    /** Its place among these steps. */
    public int step(List<Integer> steps) {
        int behind = (int) steps.stream().filter(percent -> percent <= passed).count();
        return Math.max(0, Math.min(behind, steps.size() - 1));
    }

    /** A request that never ends is no evidence of any kind, so a canary that answers few can't be let through. */
    private boolean seemsToHang() {
        return arrived >= 10 && evidence.canaryTries() < arrived / 2;
    }

    public Canary atNextStep(List<Integer> steps) {
        return new Canary(revision, stable, steps.get(step(steps)), arrived, 0, false, evidence, last);
    }

    Canary approve() {
        return new Canary(revision, stable, passed, arrived, heldSeconds, true, evidence, last);
    }

    /** For a canary that a person has let go on against its verdict. */
    Canary withoutEvidence() {
        return new Canary(revision, stable, passed, 0, 0, approved, Evidence.NONE, last);
    }
}
