package dev.sluice.autoscaler.pods;

/** Where a pod is in its life. */
public enum PodState {
    /** A standby pod that has yet to get a node and an address. */
    PARKING,
    /** A standby pod: it has an address, and runs no process until it is needed. */
    PARKED,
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
