package dev.sluice.contract.plan;

import java.time.Duration;
import java.util.Map;

/**
 * What a plan asks for while traffic moves between revisions. The autoscaler answers with an observation each second.
 *
 * @param podBudget no pod is started while the service has this many, starting and stopping ones included
 * @param warmUp how long after a pod becomes ready its latency is no evidence
 * @param bounds by revision name
 */
public record Walk(int podBudget, Duration warmUp, Map<String, Bounds> bounds) {

    /** The floor passes through the scale-down delay like any other. The ceiling beats every floor, and may be 0. */
    public record Bounds(int floor, int ceiling) {}
}
