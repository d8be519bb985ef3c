package dev.sluice.contract.load;

import dev.sluice.contract.RevisionId;
import java.util.List;
import java.util.Map;

/**
 * One revision's requests at one activator. Counts are for the time that the report covers, gauges for its end.
 *
 * @param arrived requests that came for this revision, served or not, each counted once
 * @param completed requests that left a pod, however they ended, streams excepted
 * @param serviceMicros the time that those spent in their pods, summed
 * @param busyMicros the integral of the number in flight over the covered time, streams and unfinished requests
 *     included: divided by that time, the mean concurrency in pods
 * @param failed requests that ended in a 5xx, a gRPC server failure, a reset or a timeout, in a pod or while waiting
 * @param latencies ended requests by their time from arrival to the response's head, in {@link LatencyBuckets};
 *     trailing zeros may be left out
 * @param waiting gauge: requests in the queue that the route now sends to this revision, unless all of them have
 *     only just asked another activator for a slot
 * @param streams gauge: the requests in flight that are open WebSockets, or whose response began over a second ago
 * @param inFlight gauge, by pod name: requests in that pod, streams included. Pods with none are left out
 * @param failingPods routed pods that this activator has taken out of rotation
 */
public record RevisionLoad(
        RevisionId revision,
        long arrived,
        long completed,
        long serviceMicros,
        long busyMicros,
        long failed,
        List<Long> latencies,
        int waiting,
        int streams,
        Map<String, Integer> inFlight,
        List<String> failingPods,
        Outcomes outcomes) {}
