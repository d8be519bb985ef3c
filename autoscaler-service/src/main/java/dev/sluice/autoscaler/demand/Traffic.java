package dev.sluice.autoscaler.demand;

/**
 * A revision's traffic at all activators: rates per second and means over the last second, and gauges for now.
 *
 * @param serviceSeconds the mean time in a pod of the requests that completed; 0 if none did
 * @param concurrency the mean number of requests in pods
 */
public record Traffic(
        double arrivalRate,
        double completionRate,
        double failureRate,
        double serviceSeconds,
        double concurrency,
        int waiting,
        int inFlight,
        int streams) {
    public static final Traffic NONE = new Traffic(0, 0, 0, 0, 0, 0, 0, 0);

    /** Requests whose callers are still there, in a pod or waiting for one. */
    public int open() {
        return inFlight + waiting;
    }
}
