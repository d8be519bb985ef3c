package dev.sluice.simulator;

import dev.sluice.autoscaler.window.SlidingPeak;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.PodSetOrder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Kubernetes' HPA controller on CPU, with its default pace and tolerance. A busy worker uses one CPU request. */
public final class SimulatedHpas {
    private static final int PERIOD_SECONDS = 15;
    private static final double TOLERANCE = 0.1;

    private final Timeline time;
    private final Cluster cluster;
    private final Map<RevisionId, Scale> scales = new LinkedHashMap<>();
    private boolean hasMetrics = true;

    private static final class Scale {
        final SlidingPeak recommended = new SlidingPeak();
        Hpa hpa;
        int replicas;

        Scale(Hpa hpa) {
            this.hpa = hpa;
        }
    }

    SimulatedHpas(Timeline time, Cluster cluster) {
        this.time = time;
        this.cluster = cluster;
        time.every(PERIOD_SECONDS, 0, () -> scales.forEach(this::rescale));
    }

    public void loseMetrics() {
        hasMetrics = false;
    }

    void take(PodSetOrder order) {
        Hpa hpa = order.hpa();
        if (hpa != null) {
            Scale scale = scales.computeIfAbsent(order.revision(), id -> new Scale(hpa));
            scale.hpa = hpa;
            scale.replicas = Math.max(scale.replicas, hpa.minPods());
        }
    }

    Map<String, Hpa.Count> counts() {
        Map<String, Hpa.Count> counts = new LinkedHashMap<>();
        scales.forEach((revision, scale) -> counts.put(
                revision.toString(), new Hpa.Count(revision, scale.replicas, hasMetrics ? null : "it has no metrics")));
        return counts;
    }

    private void rescale(RevisionId revision, Scale scale) {
        List<SimulatedPod> ready = cluster.pods().stream()
                .filter(pod -> pod.revision.equals(revision) && pod.ready && !pod.signalled)
                .toList();
        double needed =
                ready.stream().mapToDouble(SimulatedPod::takeBusySeconds).sum()
                        / PERIOD_SECONDS
                        / (scale.hpa.target() / 100.0);
        if (ready.isEmpty() || !hasMetrics) {
            return;
        }
        int wanted = Math.abs(needed / ready.size() - 1) <= TOLERANCE ? scale.replicas : (int) Math.ceil(needed);
        int peak = scale.recommended
                .ask(wanted, scale.hpa.scaleDownDelay(), time.instant())
                .pods();
        int most = Math.min(scale.hpa.maxPods(), Math.max(2 * scale.replicas, scale.replicas + 4));
        scale.replicas =
                Math.max(scale.hpa.minPods(), Math.min(most, Math.max(wanted, Math.min(scale.replicas, peak))));
    }
}
