package dev.sluice.contract.plan;

import java.time.Duration;
import java.util.Objects;

/**
 * A revision's autoscaling settings, with annotations, cluster-wide defaults and any override already merged.
 *
 * @param target per pod, before utilisation; for concurrency, at most the hard limit
 * @param utilisation the share of the target to aim for, 0.01 to 1
 * @param minScale at least 1 where scaling to zero is turned off, and under an HPA
 * @param maxScale 0 for no limit
 * @param activationScale the floor under any load; 1 when unset
 * @param panicWindowShare the panic window's share of the stable one, 0.01 to 1
 * @param panicThreshold wanted over ready pods at which panic starts, 1.1 to 10
 * @param retention how long the last pod stays once nothing else keeps it
 * @param standby how many parked pods to keep
 */
public record Scaling(
        Metric metric,
        double target,
        double utilisation,
        int minScale,
        int maxScale,
        int initialScale,
        int activationScale,
        Duration window,
        double panicWindowShare,
        double panicThreshold,
        Duration scaleDownDelay,
        Duration retention,
        Averaging averaging,
        double maxScaleUpRate,
        double maxScaleDownRate,
        Integer standby) {

    /** What an earlier version wrote has no {@code standby}. */
    public Scaling {
        standby = Objects.requireNonNullElse(standby, 0);
    }

    /** What {@link #target} counts. */
    public enum Metric {
        CONCURRENCY,
        RPS,
        /** Percent of a pod's CPU request. */
        CPU,
        /** Mebibytes. */
        MEMORY;

        /** Whether a HorizontalPodAutoscaler measures it, and not the activators. */
        public boolean needsHpa() {
            return this == CPU || this == MEMORY;
        }
    }

    /** How a window weighs its seconds. */
    public enum Averaging {
        LINEAR,
        WEIGHTED_EXPONENTIAL
    }
}
