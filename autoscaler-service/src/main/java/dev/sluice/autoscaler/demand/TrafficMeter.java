package dev.sluice.autoscaler.demand;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.load.RevisionLoad;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Adds up one revision's reports. Each activator's last second is measured on that activator's own clock, so a late
 * report makes no dip and no spike, and a silent activator's load stands until it speaks again.
 */
public final class TrafficMeter {
    private static final double SPAN_SECONDS = 1;

    private final Map<Activator, Deque<Slice>> slices = new LinkedHashMap<>();

    private record Slice(double from, double to, RevisionLoad load) {}

    public void add(Activator sender, Duration covers, RevisionLoad load) {
        double to = sender.coveredSeconds();
        Deque<Slice> recent = slices.computeIfAbsent(sender, key -> new ArrayDeque<>());
        recent.removeIf(slice -> slice.to() <= to - SPAN_SECONDS);
        recent.add(new Slice(to - covers.toNanos() / 1e9, to, load));
    }

    public Traffic read(RevisionId revision, Collection<Activator> live) {
        slices.keySet().retainAll(live);
        double arrived = 0;
        double completed = 0;
        double failed = 0;
        double serviceMicros = 0;
        double busyMicros = 0;
        int waiting = 0;
        int inFlight = 0;
        int streams = 0;
        for (var entry : slices.entrySet()) {
            double start = entry.getKey().coveredSeconds() - SPAN_SECONDS;
            for (Slice slice : entry.getValue()) {
                double share =
                        slice.from() >= start ? 1 : Math.max(0, (slice.to() - start) / (slice.to() - slice.from()));
                arrived += share * slice.load().arrived();
                completed += share * slice.load().completed();
                failed += share * slice.load().failed();
                serviceMicros += share * slice.load().serviceMicros();
                busyMicros += share * slice.load().busyMicros();
            }
            RevisionLoad latest = entry.getKey().load(revision);
            if (latest != null) {
                waiting += latest.waiting();
                streams += latest.streams();
                inFlight += latest.inFlight().values().stream().mapToInt(n -> n).sum();
            }
        }
        double serviceSeconds = completed > 0 ? serviceMicros / completed / 1e6 : 0;
        return new Traffic(arrived, completed, failed, serviceSeconds, busyMicros / 1e6, waiting, inFlight, streams);
    }
}
