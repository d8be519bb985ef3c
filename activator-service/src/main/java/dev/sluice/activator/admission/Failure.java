package dev.sluice.activator.admission;

/** How a try at a pod went wrong before the caller had seen any of its response. */
public enum Failure {
    /** No connection came about, so nothing was sent. */
    UNREACHED,
    /** The app said that it did not begin the request: HTTP/2's REFUSED_STREAM, or a GOAWAY that leaves it out. */
    DECLINED,
    /** The app reset this one HTTP/2 stream. */
    RESET,
    /** The connection broke or fell silent. */
    BROKEN
}
