package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.gateway.admin.dashboard.api.Pod;
import java.util.Comparator;
import java.util.List;

/** A service's pods, those in trouble first. */
public record Pods(ServiceView service, List<Pod> all) {
    public static final int MOST_SHOWN = 200;

    public List<Pod> shown() {
        return all.stream()
                .sorted(Comparator.comparing((Pod pod) -> Badge.of(pod.state()).tone())
                        .thenComparing(Pod::name))
                .limit(MOST_SHOWN)
                .toList();
    }

    /** What its readiness probes come to, which is what its state rests on. */
    public static Badge readiness(Pod pod) {
        return switch (pod.state()) {
            case SERVING, LEAVING -> new Badge("Passing", Badge.Tone.GOOD);
            case PARKING, PARKED -> new Badge("On standby, not running", Badge.Tone.QUIET);
            case STARTING -> new Badge("Not passed yet", Badge.Tone.QUIET);
            case UNREADY -> new Badge("Failing", Badge.Tone.BAD);
            case BROKEN -> new Badge("Not passed", Badge.Tone.BAD);
            case DRAINING, STOPPING -> new Badge("No longer matters", Badge.Tone.QUIET);
        };
    }
}
