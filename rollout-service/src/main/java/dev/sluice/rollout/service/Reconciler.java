package dev.sluice.rollout.service;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.rollout.plan.Digest;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.plan.Publication;
import dev.sluice.rollout.progress.Pilot;
import dev.sluice.rollout.progress.Policy;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.progress.Rollouts;
import dev.sluice.rollout.progress.Situation;
import dev.sluice.rollout.revision.Findings;
import dev.sluice.rollout.revision.Reach;
import dev.sluice.rollout.revision.Retention;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.revision.RevisionConditions;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Assignment;
import dev.sluice.rollout.traffic.Hosts;
import dev.sluice.rollout.traffic.Route;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes a service one step on, from its definition and what the autoscaler last said of it. With nothing new it
 * returns an equal service, so it can be run at any time and as often as one likes.
 */
public final class Reconciler {
    private static final int MOST_TURNS = 10;

    private final Planner planner;
    private final Hosts hosts;
    private final Retention retention;

    public Reconciler(Planner planner, Hosts hosts, Retention retention) {
        this.planner = planner;
        this.hosts = hosts;
        this.retention = retention;
    }

    /** {@code versions} gives numbers above those of all earlier plans. */
    public Service settle(Service service, @Nullable ServiceCapacity capacity, Instant now, LongSupplier versions) {
        Service before = service;
        Service after = step(before, capacity, now, versions);
        // One turn of a rollout can allow the next, as a promotion allows a shift.
        for (int turn = 0; turn < MOST_TURNS && !after.status().hasSameCourseAs(before.status()); turn++) {
            before = after;
            after = step(before, capacity, now, versions);
        }
        return after;
    }

    private Service step(Service service, @Nullable ServiceCapacity capacity, Instant now, LongSupplier versions) {
        Map<String, Revision> revisions = new HashMap<>(service.revisions());
        Map<String, RevisionCapacity> seen = observed(service, capacity);
        seen.forEach((name, pods) ->
                revisions.computeIfPresent(name, (same, revision) -> revision.with(Findings.of(revision, pods))));

        Revision latestCreated =
                requireNonNull(revisions.get(service.definition().latestCreated()));
        Policy policy = planner.policy(service.manifest());
        var situation = new Situation(
                service.definition(),
                service.lastToDirectTraffic(),
                revisions,
                service.status().route(),
                service.status().applied() || hasReached(capacity, service.publication()),
                capacity != null,
                seen,
                capacity == null ? null : capacity.observation(),
                policy,
                planner::scaling,
                planner::progressDeadline,
                now);
        Pilot.Outcome outcome = Pilot.advance(
                situation,
                service.status().rollouts(),
                service.status().latestReady(),
                latestReady(service, latestCreated, revisions, seen.keySet()));
        String latestReady = outcome.latestReady();
        Route route = outcome.route();
        Rollouts rollouts = outcome.rollouts();

        Publication publication = service.publication()
                .withSplits(
                        Digest.of(hosts.splits(
                                service.manifest(), route, service.publication().domains(), policy.stickiness())),
                        versions);
        // What was applied stays applied: an autoscaler that restarts knows of no activator for a moment.
        boolean applied = hasReached(capacity, publication)
                || (publication.splitsSince() == service.publication().splitsSince()
                        && service.status().applied());
        publication = applied ? publication.applied() : publication;
        List<Assignment> served =
                applied && (route.established() || !service.manifest().routed())
                        ? route.assignments()
                        : service.status().served();

        Set<String> active = new HashSet<>(outcome.wanted());
        served.forEach(assignment -> active.add(assignment.revisionName()));
        revisions.replaceAll((name, revision) ->
                placed(revision, stateOf(revision, active, latestCreated, rollouts), seen.get(name), now));
        List<Retention.Expired> expired = expired(revisions, latestCreated.name(), latestReady, rollouts, now);
        expired.forEach(gone -> revisions.remove(gone.revision()));

        List<Revision> planned = planned(revisions);
        List<Condition> conditions = Condition.stamped(
                ServiceConditions.of(latestCreated, rollouts, outcome.obstacle(), applied, planned),
                service.status().conditions(),
                now);
        var settled = new Service(
                service.definition(),
                new ServiceStatus(latestReady, route, applied, served, conditions, rollouts),
                publication.withRevisions(Digest.of(Arrays.asList(plans(planned, service), rollouts.walk())), versions),
                revisions,
                service.events());

        return Chronicle.noteChanges(service, settled, seen.keySet(), outcome.notes(), expired, now);
    }

    public ServicePlan plan(Service service) {
        return new ServicePlan(
                service.id(),
                service.publication().version(),
                Editor.editedAt(service.definition()),
                plans(planned(service.revisions()), service),
                latelyRetired(service),
                hosts.splits(
                        service.manifest(),
                        service.status().route(),
                        service.publication().domains(),
                        planner.policy(service.manifest()).stickiness()),
                service.status().rollouts().walk());
    }

    /** Enough to cover every revision whose pods may still be draining. */
    private static Map<String, Instant> latelyRetired(Service service) {
        Map<String, Instant> retired = new TreeMap<>();
        service.revisions().values().stream()
                .filter(Revision::reserve)
                .sorted(Comparator.comparing(
                                (Revision revision) -> revision.reach().since())
                        .reversed())
                .limit(10)
                .forEach(revision ->
                        retired.put(revision.id().uid(), revision.reach().since()));
        return retired;
    }

    /** Whether time alone has given {@link #settle} something to do. */
    public boolean hasExpiredRevisions(Service service, Instant now) {
        return !retention
                .expired(service.revisions().values(), needed(service), now)
                .isEmpty();
    }

    /** By revision. The uid keeps out what is said of an earlier service of the same name. */
    public static Map<String, RevisionCapacity> observed(Service service, @Nullable ServiceCapacity capacity) {
        Map<String, RevisionCapacity> seen = new TreeMap<>();
        for (RevisionCapacity pods : capacity == null ? List.<RevisionCapacity>of() : capacity.revisions()) {
            Revision revision = service.revisions().get(pods.id().name());
            if (revision != null && revision.id().equals(pods.id())) {
                seen.put(revision.name(), pods);
            }
        }
        return seen;
    }

    /** It moves only forward, unless the user rolls back by name; a failure never hands traffic to an older one. */
    private static @Nullable String latestReady(
            Service before, Revision latestCreated, Map<String, Revision> revisions, Set<String> seen) {
        if (latestCreated.findings().ready()) {
            return latestCreated.name();
        }
        Stream<String> newlyProven = seen.stream()
                .filter(name -> !before.revision(name).findings().proven()
                        && requireNonNull(revisions.get(name)).findings().ready());
        return Stream.concat(Stream.ofNullable(before.status().latestReady()), newlyProven)
                .max(Comparator.comparingLong(name -> before.revision(name).generation()))
                .orElse(null);
    }

    private static boolean hasReached(@Nullable ServiceCapacity capacity, Publication publication) {
        return capacity != null && capacity.routedVersion() >= publication.splitsSince();
    }

    private static Reach.State stateOf(
            Revision revision, Set<String> active, Revision latestCreated, Rollouts rollouts) {
        if (active.contains(revision.name())) {
            return Reach.State.ACTIVE;
        }
        return revision.name().equals(latestCreated.name())
                        && !revision.findings().ready()
                        && rollouts.rejection() == null
                ? Reach.State.PENDING
                : Reach.State.RESERVE;
    }

    private static Revision placed(Revision revision, Reach.State state, @Nullable RevisionCapacity seen, Instant now) {
        if (revision.reserve() && state == Reach.State.RESERVE && seen == null) {
            return revision;
        }
        Reach reach = revision.reach().becoming(state, now);
        return revision.with(reach, RevisionConditions.of(revision, reach, seen, now));
    }

    private List<Retention.Expired> expired(
            Map<String, Revision> revisions,
            String latestCreated,
            @Nullable String latestReady,
            Rollouts rollouts,
            Instant now) {
        return retention.expired(revisions.values(), needed(latestCreated, latestReady, rollouts), now);
    }

    /** The revisions that stay even without traffic. */
    static Set<String> needed(Service service) {
        ServiceStatus status = service.status();
        return needed(service.definition().latestCreated(), status.latestReady(), status.rollouts());
    }

    private static Set<String> needed(String latestCreated, @Nullable String latestReady, Rollouts rollouts) {
        Set<String> needed = new HashSet<>(List.of(latestCreated, requireNonNullElse(latestReady, latestCreated)));
        Rollout running = rollouts.running();
        needed.addAll(running == null ? Set.of() : running.course().revisions());
        return needed;
    }

    private static List<Revision> planned(Map<String, Revision> revisions) {
        return revisions.values().stream()
                .filter(revision -> !revision.reserve())
                .sorted(Comparator.comparingLong(Revision::generation))
                .toList();
    }

    private List<RevisionPlan> plans(List<Revision> planned, Service service) {
        return planned.stream()
                .map(revision -> planner.plan(revision, service.definition().ownerUid()))
                .toList();
    }
}
