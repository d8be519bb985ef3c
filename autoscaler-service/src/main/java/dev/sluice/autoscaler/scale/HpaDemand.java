package dev.sluice.autoscaler.scale;

import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.pod.Hpa;
import org.jspecify.annotations.Nullable;

/** Demand as a HorizontalPodAutoscaler counts it, and the floors that it has to be told of. */
public final class HpaDemand {
    private Hpa.@Nullable Count count;
    private int floor;

    public void hear(Hpa.@Nullable Count latest) {
        count = latest;
    }

    /** The count, or while there is none what was wanted before. */
    int pods(int before) {
        return count == null ? before : count.pods();
    }

    public @Nullable String trouble() {
        return count == null || count.trouble() == null
                ? null
                : "HorizontalPodAutoscaler is not scaling: " + count.trouble();
    }

    Want want(Scaling scaling, int initialFloor, int rolloutFloor, int before) {
        Want floors = new Want(scaling.minScale(), Reason.MIN_SCALE, () -> "min-scale is " + scaling.minScale())
                .atLeast(initialFloor, Reason.INITIAL_SCALE, () -> "a new revision starts with its initial-scale")
                .atLeast(rolloutFloor, Reason.ROLLOUT, () -> "a rollout asked for " + rolloutFloor);
        floor = floors.pods();
        if (count == null) {
            return floors.atLeast(
                    before, Reason.SILENCE, () -> "its HorizontalPodAutoscaler is not reporting, so none is removed");
        }
        int pods = count.pods();
        String trouble = trouble();
        if (trouble != null) {
            return floors.atLeast(pods, Reason.SILENCE, () -> "its " + trouble);
        }
        return floors.atLeast(
                pods, Reason.HPA, () -> "its HorizontalPodAutoscaler asks for " + pods + ", to keep " + aim(scaling));
    }

    /** As of the last {@link #want}. */
    Hpa order(Scaling scaling) {
        int most = scaling.maxScale() > 0 ? scaling.maxScale() : Integer.MAX_VALUE;
        return new Hpa(scaling.metric(), (int) scaling.target(), Math.min(floor, most), most, scaling.scaleDownDelay());
    }

    private static String aim(Scaling scaling) {
        int target = (int) scaling.target();
        return scaling.metric() == Scaling.Metric.CPU
                ? "CPU at " + target + "% of the request"
                : "memory at " + target + "Mi a pod";
    }
}
