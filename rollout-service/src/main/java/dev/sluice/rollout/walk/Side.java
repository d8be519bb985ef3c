package dev.sluice.rollout.walk;

import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.pod.Fault;
import org.jspecify.annotations.Nullable;

/**
 * A revision, as a walk sees it.
 *
 * @param ready it has reached its initial scale once and has no fault, and now has its minimum or has traffic already
 * @param pods all that hold resources, starting and stopping ones included
 * @param ratePerPod what one pod serves at its target and utilisation
 */
public record Side(
        String revision,
        Scaling scaling,
        boolean ready,
        int readyPods,
        int pods,
        double ratePerPod,
        @Nullable Fault fault) {

    /** It has no pod to serve with, and none is simply on its way. */
    public boolean isBroken() {
        return readyPods == 0 && fault != null;
    }

    /** The scheduler or a quota keeps its pods from coming. */
    public boolean lacksRoom() {
        return fault != null && (fault.kind() == Fault.Kind.UNSCHEDULABLE || fault.kind() == Fault.Kind.REFUSED);
    }

    boolean isAtMaximum() {
        return scaling.maxScale() > 0 && readyPods >= scaling.maxScale();
    }

    int withinMaximum(int wanted) {
        return scaling.maxScale() > 0 ? Math.min(wanted, scaling.maxScale()) : wanted;
    }

    int firstScale() {
        return withinMaximum(Math.max(scaling.minScale(), scaling.initialScale()));
    }
}
