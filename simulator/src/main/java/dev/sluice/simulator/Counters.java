package dev.sluice.simulator;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.load.RevisionLoad;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one activator counts for one revision between two reports. */
final class Counters {
    private final Map<String, Integer> inFlight = new HashMap<>();
    private int allInFlight;
    private double changedAt;
    private double busySeconds;
    private double serviceSeconds;
    private long arrived;
    private long completed;
    private long failed;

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

    void leave(String pod, double seconds, boolean served, double now) {
        integrate(now);
        allInFlight--;
        inFlight.computeIfPresent(pod, (name, count) -> count == 1 ? null : count - 1);
        completed++;
        serviceSeconds += seconds;
        failed += served ? 0 : 1;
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
                List.of());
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
