package dev.sluice.activator.admission;

/** What came of an attempt to connect to a pod. */
public enum Reach {
    ACCEPTED,
    REFUSED,
    SILENT
}
