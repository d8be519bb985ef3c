package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.pods.Roster;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.PodSetOrder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends one revision's orders to the gateway: one at a time, and only when there is something new to say. */
final class Orders {
    private static final int NAMES_PER_ORDER = 20;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(500);

    private boolean underWay;
    private Instant notBefore = Instant.EPOCH;
    private @Nullable Told told;

    private record Told(
            int replicas, boolean awaited, @Nullable Hpa hpa) {}

    @Nullable
    PodSetOrder next(RevisionPlan plan, Roster roster, int replicas, boolean awaited, @Nullable Hpa hpa, Instant now) {
        if (underWay
                || now.isBefore(notBefore)
                || (roster.members().isEmpty() && roster.standby().members().isEmpty())) {
            return null;
        }
        List<String> start = roster.unordered(NAMES_PER_ORDER);
        String park = start.isEmpty() ? roster.standby().order() : null;
        var news = new Told(replicas, awaited, hpa);
        if (start.isEmpty() && park == null && news.equals(told)) {
            return null;
        }
        underWay = true;
        told = news;
        return new PodSetOrder(
                plan.id(), plan.template(), plan.requests().timeout(), replicas, start, park, awaited, hpa);
    }

    void answered(boolean received, Instant now) {
        underWay = false;
        if (!received) {
            notBefore = now.plus(PAUSE_AFTER_FAILURE);
            repeat();
        }
    }

    /** The gateway may not know what it was told. */
    void repeat() {
        told = null;
    }

    boolean isUnderWay() {
        return underWay;
    }
}
