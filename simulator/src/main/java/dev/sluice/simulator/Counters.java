package dev.sluice.simulator;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.load.LatencyBuckets;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.contract.load.RevisionLoad;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one activator counts for one revision between two reports. */
final class Counters {
    private final Map<String, Integer> inFlight = new HashMap<>();
    private final List<Long> latencies = new ArrayList<>();
    private int allInFlight;
    private double changedAt;
    private double busySeconds;
    private double serviceSeconds;
    private long arrived;
    private long completed;
    private long failed;
    private long failedInPods;

    void arrive() {
        arrived++;
    }

    void timeOut() {
        failed++;
    }

    int inFlight(String pod) {
        return inFlight.getOrDefault(pod, 0);
    }

    void enter(String pod, double now) {
        integrate(now);
        allInFlight++;
        inFlight.merge(pod, 1, Integer::sum);
    }

    void leave(String pod, double seconds, boolean served, boolean warming, double now) {
        integrate(now);
        allInFlight--;
        inFlight.computeIfPresent(pod, (name, count) -> count == 1 ? null : count - 1);
        completed++;
        serviceSeconds += seconds;
        failed += served ? 0 : 1;
        failedInPods += served ? 0 : 1;
        if (served && !warming) {
            int bucket = LatencyBuckets.indexOf((long) (seconds * 1e6));
            latencies.addAll(Collections.nCopies(Math.max(0, bucket + 1 - latencies.size()), 0L));
            latencies.set(bucket, latencies.get(bucket) + 1);
        }
    }

    /** Returns the counts, unless there are none, and starts over. */
    @Nullable
    RevisionLoad take(RevisionId revision, int waiting, double now) {
        integrate(now);
        if (arrived + completed + failed + waiting + allInFlight == 0) {
            return null;
        }
        var load = new RevisionLoad(
                revision,
                arrived,
                completed,
                (long) (serviceSeconds * 1e6),
                (long) (busySeconds * 1e6),
                failed,
                List.of(),
                waiting,
                0,
                Map.copyOf(inFlight),
                List.of(),
                new Outcomes(completed, failedInPods, List.copyOf(latencies)));
        latencies.clear();
        failedInPods = 0;
        arrived = 0;
        completed = 0;
        failed = 0;
        serviceSeconds = 0;
        busySeconds = 0;
        return load;
    }

    private void integrate(double now) {
        busySeconds += allInFlight * (now - changedAt);
        changedAt = now;
    }
}
