package dev.sluice.autoscaler.scale;

import java.time.Instant;

/**
 * How many pods a revision should have.
 *
 * @param sentence for a person: "3 pods: load needs 1, but 3 were asked for 2m ago and scale-down-delay is 10m"
 */
public record ScaleDecision(Instant at, int pods, Reason reason, String sentence, Inputs inputs) {

    /**
     * What the decision was made from.
     *
     * @param loadPods what the stable window's average needs
     * @param podConcurrency the requests that make one pod full: the target, or the lower limit that pods showed
     */
    public record Inputs(
            double requestsPerSecond,
            double concurrency,
            int waiting,
            int readyPods,
            int startingPods,
            int loadPods,
            double podConcurrency,
            double serviceSeconds,
            double startSeconds) {}

    public static ScaleDecision of(Instant at, int pods, Reason reason, String because, Inputs inputs) {
        return new ScaleDecision(at, pods, reason, pods + (pods == 1 ? " pod: " : " pods: ") + because, inputs);
    }

    /** The same inputs, with an outcome that the scaler doesn't get to choose. */
    public ScaleDecision overruled(int otherPods, Reason otherReason, String because) {
        return of(at, otherPods, otherReason, because, inputs);
    }
}
