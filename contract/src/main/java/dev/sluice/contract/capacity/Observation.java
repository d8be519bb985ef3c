package dev.sluice.contract.capacity;

import dev.sluice.contract.load.Outcomes;
import java.time.Instant;
import java.util.Map;

/**
 * A service's load and outcomes at one moment, for a walk.
 *
 * @param since when the outcomes began to be totalled. It changes when the autoscaler restarts
 * @param complete every live activator's reports are in
 * @param revisions by name
 */
public record Observation(Instant since, Instant at, boolean complete, Map<String, Seen> revisions) {

    /**
     * One revision.
     *
     * @param active it has had a request within its stable window
     * @param arrivalRate per second, over the last few
     * @param ratePerPod the arrival rate that one pod serves at its target and utilisation; 0 if it isn't in the plan
     * @param loadPods what its stable window's load needs
     * @param pods all that hold resources: parked, starting, ready, draining or stopping
     */
    public record Seen(
            boolean active, double arrivalRate, double ratePerPod, int loadPods, int pods, Outcomes outcomes) {}
}
