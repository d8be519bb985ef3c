package dev.sluice.autoscaler.pods;

/** Where a pod is in its life. */
public enum PodState {
    STARTING,
    SERVING,
    /** It has served, and now fails its readiness probe. */
    UNREADY,
    /** It can't start. */
    BROKEN,
    /** It must go, and serves on until it can be spared. */
    LEAVING,
    /** It gets no new requests, and finishes those that it has. */
    DRAINING,
    /** It has drained, and was told to stop. */
    STOPPING
}
