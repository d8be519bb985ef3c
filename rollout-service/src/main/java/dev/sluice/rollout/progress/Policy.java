package dev.sluice.rollout.progress;

import dev.sluice.contract.plan.Split;
import dev.sluice.rollout.verdict.Margins;
import dev.sluice.rollout.walk.MaxSurge;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a service's traffic is to move: its {@code sluice.dev/} annotations over the cluster's defaults.
 *
 * @param steps the percentages at which a canary is judged, rising
 * @param pauseAt the steps after which a person must resume; 0 is before any traffic
 */
public record Policy(
        Strategy strategy,
        List<Integer> steps,
        Duration stepTime,
        Set<Integer> pauseAt,
        Margins margins,
        Duration warmUp,
        boolean haltOnFailure,
        boolean pauseOnThinEvidence,
        MaxSurge maxSurge,
        Split.@Nullable Stickiness stickiness) {

    /** The longest that doubt can make a rollout's steps, in all. */
    private static final Duration LONGEST = Duration.ofMinutes(10);

    /** What happens between a new revision's readiness and its having all its traffic. */
    public enum Strategy {
        CANARY,
        /** It gets all its pods, and then all its traffic at once. */
        BLUE_GREEN,
        /** Traffic follows its pods, with no verdict. */
        DIRECT
    }

    /** The steps of a canary that is to end at {@code percent}. With all traffic there is nothing to compare. */
    public List<Integer> stepsUpTo(int percent) {
        Stream<Integer> gate = strategy == Strategy.BLUE_GREEN || pauseAt.contains(0) ? Stream.of(0) : Stream.empty();
        Stream<Integer> judged = strategy == Strategy.CANARY ? steps.stream() : Stream.empty();
        return Stream.concat(gate, judged.map(step -> Math.min(step, percent)))
                .filter(step -> step < 100)
                .distinct()
                .toList();
    }

    /** Whether a person must approve this step, or one that a smaller canary has folded into it. */
    boolean pausesAt(int step, int endPercent) {
        return pauseAt.stream().anyMatch(percent -> Math.min(percent, endPercent) == step);
    }

    /** Each step has an equal part of the time, so that a quiet canary in doubt gets to the larger ones too. */
    double longestStepSeconds(int stepCount) {
        return (double) LONGEST.toSeconds() / stepCount;
    }
}
