package dev.sluice.gateway.cluster.probe;

/** What came of one probe. */
public enum Outcome {
    PASSED,
    /** The app was reached, and said no or nothing. It may well have logged the probe. */
    FAILED,
    /** Nothing listens, so the app never knew. */
    CLOSED
}
