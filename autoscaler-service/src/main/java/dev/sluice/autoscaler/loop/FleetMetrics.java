package dev.sluice.autoscaler.loop;

import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import org.springframework.stereotype.Component;

/** Gauges of the revisions that are awake. A sleeping one has no series. */
@Component
final class FleetMetrics {
    private final Map<MultiGauge, ToIntFunction<ScaleDecision>> gauges = new LinkedHashMap<>();
    private final AtomicInteger activators = new AtomicInteger();
    private final AtomicInteger stranded = new AtomicInteger();

    FleetMetrics(MeterRegistry registry) {
        registry.gauge("sluice.autoscaler.activators", activators);
        registry.gauge("sluice.autoscaler.services.stranded", stranded);
        gauges.put(gauge(registry, "pods.wanted"), ScaleDecision::pods);
        gauges.put(gauge(registry, "pods.ready"), decision -> decision.inputs().readyPods());
        gauges.put(
                gauge(registry, "requests.waiting"),
                decision -> decision.inputs().waiting());
    }

    void update(Fleet fleet) {
        activators.set(fleet.activators().all().size());
        stranded.set(fleet.strandedServices());
        Map<Tags, ScaleDecision> decisions = new HashMap<>();
        fleet.awakeRevisions().forEach(revision -> {
            RevisionId id = revision.id();
            ScaleDecision decision = revision.decision();
            if (decision != null) {
                decisions.put(
                        Tags.of(
                                "namespace",
                                id.namespace(),
                                "service",
                                id.service().name(),
                                "revision",
                                id.name()),
                        decision);
            }
        });
        gauges.forEach((gauge, value) -> gauge.register(
                decisions.entrySet().stream()
                        .map(entry -> MultiGauge.Row.of(entry.getKey(), value.applyAsInt(entry.getValue())))
                        .toList(),
                true));
    }

    private static MultiGauge gauge(MeterRegistry registry, String name) {
        return MultiGauge.builder("sluice.autoscaler." + name).register(registry);
    }
}
