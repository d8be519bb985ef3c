package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.scale.StandbyDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Walk;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One service: it publishes its revisions' pods as a route, and their numbers as its capacity. */
final class Service {
    private static final Walk.Bounds UNBOUNDED = new Walk.Bounds(0, Integer.MAX_VALUE);

    private final ServiceId id;
    private final Surroundings around;
    private final Map<RevisionId, Revision> revisions = new LinkedHashMap<>();
    private @Nullable ServicePlan plan;
    private boolean deleted;
    private @Nullable Route route;
    private @Nullable FeedPosition published;
    private @Nullable ServiceCapacity capacity;
    private @Nullable Observation observation;
    private long routedVersion;

    /** When a user last said what this service should be, by its plan or its tombstone. */
    private Instant editedAt = Instant.EPOCH;

    /** The rollout service doesn't know what runs. Its next word on this service must not end that abruptly. */
    private boolean stranded;

    /** That word has yet to come. */
    private boolean outdated;

    Service(ServiceId id, Surroundings around) {
        this.id = id;
        this.around = around;
    }

    ServiceId id() {
        return id;
    }

    Collection<Revision> revisions() {
        return revisions.values();
    }

    @Nullable
    Revision find(RevisionId revision) {
        return revisions.get(revision);
    }

    Revision revision(RevisionId revision, Instant now) {
        return revisions.computeIfAbsent(revision, key -> new Revision(key, around, now));
    }

    /** A plan that is older than the one in force comes from a backup, and is ignored. */
    void plan(ServicePlan next, Instant now) {
        if (!accept(Objects.requireNonNullElse(next.editedAt(), deleted ? Instant.EPOCH : editedAt))) {
            return;
        }
        if (walk() == null) {
            observation = null;
        }
        plan = next;
        deleted = false;
        Revision newest =
                revisions.values().stream().reduce((older, newer) -> newer).orElse(null);
        revisions.values().forEach(revision -> revision.plan(null, false, now));
        for (RevisionPlan planned : next.revisions()) {
            if (newest != null && !revisions.containsKey(planned.id())) {
                revision(planned.id(), now).inheritFrom(newest);
            }
            boolean routed = next.splits().stream()
                    .flatMap(split -> split.shares().stream())
                    .anyMatch(share -> share.revision().equals(planned.id().name()));
            revision(planned.id(), now).plan(planned, routed, now);
            revision(planned.id(), now).plannedAsOf(editedAt);
        }
    }

    void delete(Instant orderedAt, Instant now) {
        if (!accept(orderedAt)) {
            return;
        }
        plan = null;
        deleted = true;
        revisions.values().forEach(revision -> revision.plan(null, false, now));
    }

    /** Absence is not an order: the plan in force stays so. */
    void leftOutOfSnapshot() {
        if (plan != null) {
            strand();
        }
    }

    boolean isStranded() {
        return stranded;
    }

    /**
     * Decides, publishes, and stops what has drained. Pods that are newer than the last word on their service are left
     * as they are, and so is the route that the activators have to them.
     */
    void reconcile(Instant now) {
        boolean unheardOf = plan == null && !deleted;
        if (revisions.values().stream().anyMatch(revision -> revision.isUnknownTo(lastWordOn(revision)))) {
            strand();
            return;
        }
        stranded |= revisions.values().stream().anyMatch(Revision::isStranger);
        if (unheardOf || (stranded && plan != null && !takeOver(plan, now))) {
            return;
        }
        stranded &= !deleted;
        Walk walk = walk();
        for (Revision revision : revisions.values()) {
            if (walk == null) {
                revision.decide(UNBOUNDED, Integer.MAX_VALUE, standbyRoom(revision), now);
            } else {
                int pods = revisions.values().stream()
                        .mapToInt(each -> each.pods().size())
                        .sum();
                revision.decide(
                        walk.bounds().getOrDefault(revision.id().name(), UNBOUNDED),
                        walk.podBudget() - pods,
                        standbyRoom(revision),
                        now);
            }
        }
        FeedPosition position = publishRoute(now);
        revisions.values().forEach(revision -> revision.stopDrained(position, now));
        for (Revision over :
                revisions.values().stream().filter(Revision::isOver).toList()) {
            revisions.remove(over.id());
            around.journal().forget(over.id());
            if (deleted && revisions.isEmpty()) {
                around.journal().erase(id);
            }
        }
        publishCapacity(position, now);
    }

    /** Takes in one second. */
    void sample(Instant now) {
        revisions.values().forEach(revision -> revision.sample(now));
        observation = null;
    }

    void remember() {
        if (plan != null || deleted) {
            // A stranger that was remembered would pass for a retired revision after the next restart.
            revisions.values().stream()
                    .filter(revision -> !revision.isStranger())
                    .forEach(Revision::remember);
        }
    }

    /** Whether the next report of an activator may be the one that it waits for. */
    boolean awaitsActivators() {
        return isUnconfirmed() || revisions.values().stream().anyMatch(Revision::isDraining);
    }

    boolean isUnconfirmed() {
        return plan != null && routedVersion != plan.version();
    }

    boolean isAsleep() {
        return walk() == null && revisions.values().stream().allMatch(Revision::isAsleep);
    }

    boolean isOver() {
        return plan == null && revisions.isEmpty();
    }

    /** The latest moment at which the rollout service can have meant this revision to have no pods. */
    private Instant lastWordOn(Revision revision) {
        Instant retiredAt = plan == null || plan.retiredAt() == null
                ? null
                : plan.retiredAt().get(revision.id().uid());
        return retiredAt != null && retiredAt.isAfter(editedAt) ? retiredAt : editedAt;
    }

    private boolean accept(Instant edit) {
        if (plan != null && edit.isBefore(editedAt)) {
            strand();
            return false;
        }
        outdated = false;
        editedAt = edit;
        return true;
    }

    private void strand() {
        if (!stranded) {
            around.effects().stranded(id);
        }
        stranded = true;
        outdated = true;
    }

    /** Readies the plan's revisions beside the stranded pods. Returns whether the plan's route may be published. */
    private boolean takeOver(ServicePlan next, Instant now) {
        int serving = revisions.values().stream()
                .filter(revision -> !revision.isPlanned())
                .mapToInt(Revision::servingPods)
                .sum();
        Map<String, Integer> needed = Succession.podsNeeded(next, serving);
        boolean ready = !needed.isEmpty();
        for (Revision revision : revisions.values()) {
            if (serving > 0 && revision.isPlanned()) {
                int pods = needed.getOrDefault(revision.id().name(), 0);
                revision.decide(
                        new Walk.Bounds(pods, Integer.MAX_VALUE), Integer.MAX_VALUE, standbyRoom(revision), now);
                ready &= revision.servingPods() >= pods;
            }
        }
        if (serving > 0 && !ready) {
            publishCapacity(null, now);
            return false;
        }
        stranded = outdated;
        return true;
    }

    /** Parked pods give way to the running pods of every revision. A walk's budget already allows for a bystander's. */
    private StandbyDecision.Room standbyRoom(Revision revision) {
        int claimed = 0;
        boolean contested = false;
        for (Revision other : revisions.values()) {
            if (!other.id().equals(revision.id())) {
                claimed += other.claim();
                contested |= other.findsNoRoom();
            }
        }
        Walk walk = walk();
        Walk.Bounds bounds =
                walk == null ? null : walk.bounds().get(revision.id().name());
        return new StandbyDecision.Room(
                walk == null || bounds == null
                        ? Integer.MAX_VALUE
                        : Math.min(bounds.ceiling(), walk.podBudget() - claimed),
                contested);
    }

    private @Nullable Walk walk() {
        return plan == null ? null : plan.walk();
    }

    /** Made anew each second, and when revisions or pods come or go, but not for every report. */
    private Observation observe(Instant now) {
        Observation last = observation;
        if (last == null || revisions.values().stream().anyMatch(revision -> !isCounted(revision, last))) {
            Map<String, Observation.Seen> seen = new TreeMap<>();
            revisions.values().forEach(revision -> seen.put(revision.id().name(), revision.seen(now)));
            observation =
                    new Observation(around.startedAt(), now, around.activators().allHeard(now), seen);
            return observation;
        }
        return last;
    }

    private static boolean isCounted(Revision revision, Observation in) {
        Observation.Seen seen = in.revisions().get(revision.id().name());
        return seen != null && seen.pods() == revision.pods().size();
    }

    private FeedPosition publishRoute(Instant now) {
        if (plan == null) {
            route = null;
            return around.effects().deleteRoute(id);
        }
        Duration warmUp = plan.walk() == null ? Duration.ZERO : plan.walk().warmUp();
        List<Backend> backends = revisions.values().stream()
                .map(revision -> revision.backend(warmUp, now))
                .filter(Objects::nonNull)
                .toList();
        var next = new Route(id, plan.splits(), backends);
        if (published == null || !next.equals(route)) {
            route = next;
            published = around.effects().route(next);
        }
        return published;
    }

    private void publishCapacity(@Nullable FeedPosition position, Instant now) {
        if (plan == null) {
            capacity = null;
            around.effects().deleteCapacity(id);
            return;
        }
        if (position != null && isUnconfirmed() && around.activators().route(position, now)) {
            routedVersion = plan.version();
        }
        var next = new ServiceCapacity(
                id,
                routedVersion,
                revisions.values().stream().map(Revision::capacity).toList(),
                plan.walk() == null ? null : observe(now));
        if (!next.equals(capacity)) {
            capacity = next;
            around.effects().capacity(next);
        }
    }
}
