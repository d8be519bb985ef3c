package dev.sluice.autoscaler.window;

import dev.sluice.contract.plan.Scaling;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Turns a stable and a panic average into pods, as Knative's KPA does. When the short window asks for far more pods
 * than are ready, it takes over, and its peak is held until a whole stable window has passed without that.
 */
public final class PanicRule {
    private @Nullable Instant panicAt;
    private int peak;

    /** When panic was last renewed, if it is on, and the most pods that it asked for. */
    public record Memory(@Nullable Instant panicAt, int peak) {}

    /** Both averages are in pods: the metric over its target. */
    public int pods(Scaling scaling, double stable, double panic, int readyPods, Instant now) {
        int ready = Math.max(1, readyPods);
        if ((double) roundUp(panic) / ready >= scaling.panicThreshold()) {
            panicAt = now;
        } else if (panicAt != null && now.isAfter(panicAt.plus(scaling.window()))) {
            panicAt = null;
            peak = 0;
        }
        int pods = withinRates(scaling, roundUp(stable), ready);
        if (panicAt == null) {
            return pods;
        }
        peak = Math.max(peak, Math.max(pods, withinRates(scaling, roundUp(panic), ready)));
        return peak;
    }

    public boolean isPanicking() {
        return panicAt != null;
    }

    /** Gives up the part of the peak that proved useless. */
    public void lowerPeakTo(int pods) {
        peak = Math.min(peak, pods);
    }

    /** The most pods that one decision may ask for. */
    public static int upperRate(Scaling scaling, int readyPods) {
        return roundUp(scaling.maxScaleUpRate() * Math.max(1, readyPods));
    }

    /** Rounds up, but not for the last digits of a sum of floats. */
    public static int roundUp(double pods) {
        return (int) Math.ceil(pods - 1e-6);
    }

    private static int withinRates(Scaling scaling, int raw, int ready) {
        int lowest = (int) (ready / scaling.maxScaleDownRate());
        int pods = Math.min(upperRate(scaling, ready), Math.max(lowest, raw));
        return raw > 0 ? Math.max(pods, scaling.activationScale()) : pods;
    }

    public Memory memory() {
        return new Memory(panicAt, peak);
    }

    public void restore(Memory memory) {
        panicAt = memory.panicAt();
        peak = memory.peak();
    }
}
