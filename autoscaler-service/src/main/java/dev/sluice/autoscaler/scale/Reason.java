package dev.sluice.autoscaler.scale;

/** What set the number of pods. */
public enum Reason {
    /** The stable window's average. */
    LOAD,
    /** The peak of the panic window. */
    PANIC,
    /** {@code max-scale-down-rate}. */
    DOWN_RATE,
    /** The average would remove pods that the last seconds needed. */
    IN_USE,
    /** Requests wait. */
    BACKLOG,
    /** Requests waited within the last stable window. */
    SURGE,
    /** Load rises so fast that pods ordered later would come too late. */
    TREND,
    /** There was a request within the last stable window, or a pod is starting for one. */
    ACTIVE,
    /** A HorizontalPodAutoscaler's count. */
    HPA,
    INITIAL_SCALE,
    MIN_SCALE,
    MAX_SCALE,
    /** A restart found pods that its database did not know. */
    ADOPTED,
    /** Pods for traffic that is about to come, or may have to come back. */
    ROLLOUT,
    /** A rollout's other side needs the room. */
    SURGE_BUDGET,
    SCALE_DOWN_DELAY,
    /** {@code scale-to-zero-pod-retention-period}. */
    RETENTION,
    /** More pods were tried, and delivered no more. */
    NO_GAIN,
    /** An activator's reports are missing, or an HPA's count. */
    SILENCE,
    /** Pods don't start, so they are tried one at a time. */
    BROKEN,
    /** The revision is no longer routed or awaited. */
    RETIRED,
    IDLE
}
