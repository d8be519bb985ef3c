package dev.sluice.gateway.admin.dashboard.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Points by revision, oldest first. A step with no point had no requests, and the pods of the point before. */
public record History(int stepSeconds, Map<String, List<Point>> revisions, Map<String, Pods> before) {

    public record Pods(int wantedPods, int readyPods) {}

    public record Point(
            Instant at,
            double demandPods,
            int wantedPods,
            int readyPods,
            int waiting,
            double requestsPerSecond,
            double errorsPerSecond,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis) {}
}
