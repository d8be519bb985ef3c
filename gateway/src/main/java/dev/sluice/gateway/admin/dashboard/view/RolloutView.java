package dev.sluice.gateway.admin.dashboard.view;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.admin.dashboard.api.Rollout;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** A rollout as its panel shows it. */
public record RolloutView(Rollout rollout) {

    /** {@code state} is a class in the style sheet. */
    public record Step(int percent, String state, String note) {}

    /** {@code proof} is the likelihood ratio at which the canary is rolled back; see docs/rollouts.md. */
    public record Evidence(String label, String counts, Rollout.Test test, int proof) {
        /** From 0 to 1, on a log scale, since evidence multiplies. */
        public double weight() {
            return Math.min(1, Math.log(Math.max(1, test.likelihoodRatio())) / Math.log(proof));
        }

        public String ratio() {
            if (test.likelihoodRatio() < 1.05) {
                return test.canary().all() == 0 ? "no data" : "none";
            }
            return test.likelihoodRatio() >= proof
                    ? "over " + proof + "×"
                    : Words.number(test.likelihoodRatio()) + "× of " + proof + "×";
        }
    }

    public Badge badge() {
        return Badge.of(rollout.phase(), rollout.hold());
    }

    /** Whether it still bears on where traffic goes. One that doesn't gets a single line. */
    public boolean isNews(Summary service) {
        return rollout.isRunning() || (rollout.isTurnedBack() && service.overruled());
    }

    public String sentence() {
        return requireNonNullElse(rollout.waitingFor(), rollout.message());
    }

    /** The split that it is heading for now: this step's, the end's, or the way back. */
    public Map<String, Integer> intended() {
        Rollout.Canary canary = rollout.canary();
        if (rollout.isTurnedBack()) {
            return rollout.from();
        }
        if (canary == null || canary.steps().isEmpty() || rollout.phase() != Rollout.Phase.JUDGING) {
            return rollout.intended();
        }
        Map<String, Integer> split = new HashMap<>(requireNonNullElse(rollout.effective(), rollout.from()));
        int toMove = Math.min(
                canary.steps().get(canary.step()) - split.getOrDefault(canary.revision(), 0),
                split.getOrDefault(canary.stable(), 0));
        split.merge(canary.revision(), toMove, Integer::sum);
        split.merge(canary.stable(), -toMove, Integer::sum);
        return split;
    }

    public List<Step> steps(Rollout.Canary canary) {
        boolean promoted = rollout.phase() == Rollout.Phase.MOVING;
        List<Step> steps = new ArrayList<>();
        for (int index = 0; index < canary.steps().size(); index++) {
            int percent = canary.steps().get(index);
            if (index < canary.step() || (promoted && index == canary.step())) {
                steps.add(new Step(percent, "passed", "passed"));
            } else if (index > canary.step()) {
                steps.add(new Step(percent, "ahead", promoted ? "skipped" : ""));
            } else if (rollout.isTurnedBack()) {
                steps.add(new Step(percent, "stopped", "stopped here"));
            } else {
                steps.add(new Step(percent, "current", "for " + Words.seconds(canary.secondsAtStep())));
            }
        }
        int end = rollout.intended().getOrDefault(canary.revision(), 0);
        steps.add(new Step(end, promoted ? "current" : "ahead", promoted ? "promoted" : "promotion"));
        return steps;
    }

    public static List<Evidence> evidence(Rollout.Canary canary) {
        return List.of(
                new Evidence(
                        "Errors",
                        "Tries that failed",
                        requireNonNull(canary.tests().get("errors")),
                        200),
                new Evidence(
                        "Slow at median",
                        slower("median"),
                        requireNonNull(canary.tests().get("median")),
                        400),
                new Evidence(
                        "Slow at p95",
                        slower("95th percentile"),
                        requireNonNull(canary.tests().get("tail")),
                        400));
    }

    private static String slower(String percentile) {
        return "Answers slower than the stable side's " + percentile
                + ". The canary's count only past its latency margin";
    }

    /** What makes sense now, the likeliest first. An undo is offered apart, since it needs a revision. */
    public List<Command> commands(Summary service) {
        if (!rollout.isGoingForward()) {
            return service.overruled() ? List.of(Command.RETRY) : List.of();
        }
        Command hold = rollout.hold() == Rollout.Hold.NONE ? Command.PAUSE : Command.RESUME;
        return rollout.phase() == Rollout.Phase.JUDGING
                ? List.of(hold, Command.PROMOTE, Command.ABORT)
                : List.of(hold, Command.ABORT);
    }

    /** The revision that gave most traffic away, if the rollout succeeded and that revision is still kept. */
    public @Nullable String undoTo(Summary service) {
        ToIntFunction<String> lost = revision ->
                rollout.from().getOrDefault(revision, 0) - rollout.intended().getOrDefault(revision, 0);
        return rollout.from().keySet().stream()
                .filter(revision -> rollout.phase() == Rollout.Phase.SUCCEEDED && !service.overruled())
                .filter(revision -> service.revision(revision).isPresent())
                .max(Comparator.comparingInt(lost))
                .orElse(null);
    }
}
