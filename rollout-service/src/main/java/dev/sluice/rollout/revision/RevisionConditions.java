package dev.sluice.rollout.revision;

import dev.sluice.contract.Decision;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.status.Condition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A revision's conditions, with Knative's names and reasons. */
@Decision
public final class RevisionConditions {
    public static final String FULLY_SCALED = "FullyScaled";

    private static final String RESOURCES = "ResourcesAvailable";
    private static final String CONTAINER = "ContainerHealthy";
    private static final String ACTIVE = "Active";

    private RevisionConditions() {}

    public static List<Condition> of(Revision revision, Reach reach, @Nullable RevisionCapacity seen, Instant now) {
        Findings findings = revision.findings();
        boolean reserve = reach.state() == Reach.State.RESERVE;
        Condition resources = unfaulted(RESOURCES, findings, reserve);
        Condition container = unfaulted(CONTAINER, findings, reserve);
        Fault failure = findings.failure();
        if (failure != null) {
            switch (failure.kind()) {
                case CRASH -> container = Condition.unmet(CONTAINER, failure.reason(), failure.message());
                case PULL -> container = Condition.unmet(CONTAINER, "ContainerMissing", failure.message());
                case UNSCHEDULABLE -> resources = Condition.unknown(RESOURCES, failure.reason(), failure.message());
                case CONFIG, REFUSED, UNSUPPORTED, DEADLINE ->
                    resources = Condition.unmet(RESOURCES, failure.reason(), failure.message());
            }
        }
        List<Condition> conditions =
                new ArrayList<>(List.of(resources, container, Condition.readyOf(resources, container)));
        conditions.add(active(revision, reserve, seen).asInfo());
        ImagePinning.condition(revision).ifPresent(conditions::add);
        Fault shortfall = findings.shortfall();
        if (shortfall != null && !reserve) {
            conditions.add(Condition.unmet(FULLY_SCALED, shortfall.reason(), shortfall.message())
                    .asWarning());
        }
        if (findings.caveat() != null) {
            conditions.add(Condition.unmet("Safeguarded", "SafeguardMissing", findings.caveat())
                    .asInfo());
        }
        return Condition.stamped(conditions, revision.conditions(), now);
    }

    private static Condition unfaulted(String type, Findings findings, boolean reserve) {
        if (findings.proven()) {
            return Condition.met(type);
        }
        return reserve
                ? Condition.unknown(type, "Superseded", "It was replaced before it became ready.")
                : Condition.unknown(
                        type, "Deploying", "Waiting for its first pods to become ready. " + Fault.HOW_TO_LISTEN);
    }

    private static Condition active(Revision revision, boolean reserve, @Nullable RevisionCapacity seen) {
        Condition idle = Condition.unmet(ACTIVE, "NoTraffic", "The target is not receiving traffic.");
        Condition deploying = Condition.unknown(ACTIVE, "Deploying", "Waiting for the autoscaler.");
        if (reserve) {
            return idle;
        }
        if (seen == null) {
            return Condition.find(revision.conditions(), ACTIVE).orElse(deploying);
        }
        if (seen.readyPods() > 0) {
            return Condition.met(ACTIVE);
        }
        if (seen.wantedPods() > 0) {
            return Condition.unknown(ACTIVE, "Queued", "Requests wait while its pods start.");
        }
        return seen.fault() != null && seen.fault().kind() == Fault.Kind.DEADLINE
                ? Condition.unmet(ACTIVE, "TimedOut", "The target could not be activated.")
                : idle;
    }
}
