package dev.sluice.simulator;

import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Revision;
import dev.sluice.autoscaler.pods.PodState;
import dev.sluice.autoscaler.scale.Reason;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.plan.ServicePlan;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The design's rules that concern the autoscaler, checked against what really happens in the world. */
final class Rules {
    private static final double SURELY_SILENT_SECONDS = 3.1;

    private final World world;
    private final Map<SimulatedActivator, Double> heardAt = new HashMap<>();
    private final Map<RevisionId, ScaleDecision> previous = new HashMap<>();

    Rules(World world) {
        this.world = world;
    }

    void heard(SimulatedActivator activator) {
        heardAt.put(activator, world.time().now());
    }

    /** Decisions of the last moment before a kill may be lost, so the next life's are compared among themselves. */
    void autoscalerKilled() {
        previous.clear();
    }

    /** A pod is signalled only after every live activator has stopped routing to it, and it is empty. */
    void checkStop(String name) {
        SimulatedPod pod = world.cluster().find(name);
        if (pod == null || pod.signalled || pod.lost) {
            return;
        }
        require(world.activators().stream().noneMatch(activator -> activator.routesTo(name)), name + " is routed");
        require(
                world.activators().stream().noneMatch(activator -> activator.hasRequestsIn(pod)),
                name + " has requests in flight");
    }

    void checkDecisions(Fleet fleet, @Nullable ServicePlan plan) {
        Collection<Revision> revisions = fleet.revisionsOf(World.SERVICE);
        if (plan == null || revisions == null) {
            return;
        }
        for (Revision revision : revisions) {
            ScaleDecision decision = revision.decision();
            for (RevisionPlan planned : plan.revisions()) {
                if (decision != null && planned.id().equals(revision.id()) && decision.reason() != Reason.RETIRED) {
                    check(decision, previous.put(revision.id(), decision), planned.scaling());
                    checkStandby(revision, decision, planned.scaling());
                }
            }
        }
    }

    private void check(ScaleDecision decision, @Nullable ScaleDecision before, Scaling scaling) {
        require(decision.sentence().startsWith(decision.pods() + " pod"), "no reason: " + decision);
        require(scaling.maxScale() == 0 || decision.pods() <= scaling.maxScale(), "above max-scale: " + decision);
        if (beatsFloors(decision) || (before != null && beatsFloors(before))) {
            return;
        }
        require(decision.pods() >= scaling.minScale(), "below min-scale: " + decision);
        require(decision.pods() > 0 || decision.inputs().waiting() == 0, "no pod for a request: " + decision);
        require(before == null || decision.pods() >= before.pods() || !isAnySilent(), "fell in silence: " + decision);
    }

    private void checkStandby(Revision revision, ScaleDecision decision, Scaling scaling) {
        long parked = revision.pods().stream()
                .filter(pod -> pod.state() == PodState.PARKED || pod.state() == PodState.PARKING)
                .count();
        require(parked <= scaling.standby(), parked + " pods on standby");
        require(
                scaling.maxScale() == 0 || decision.pods() + parked <= scaling.maxScale(),
                "above max-scale with " + parked + " on standby: " + decision);
    }

    private static boolean beatsFloors(ScaleDecision decision) {
        return decision.reason() == Reason.BROKEN || decision.reason() == Reason.SURGE_BUDGET;
    }

    private boolean isAnySilent() {
        return heardAt.entrySet().stream()
                .anyMatch(heard ->
                        !heard.getKey().ended && world.time().now() - heard.getValue() > SURELY_SILENT_SECONDS);
    }

    private void require(boolean holds, String breach) {
        if (!holds) {
            throw new AssertionError("Seed %d, at %.3f s: %s"
                    .formatted(world.seed(), world.time().now(), breach));
        }
    }
}
