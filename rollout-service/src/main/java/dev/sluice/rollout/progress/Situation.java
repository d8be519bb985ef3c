package dev.sluice.rollout.progress;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.rollout.manifest.Target;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.traffic.Intent;
import dev.sluice.rollout.traffic.Route;
import dev.sluice.rollout.walk.Load;
import dev.sluice.rollout.walk.Side;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a rollout knows at one moment.
 *
 * @param actor who last said where traffic should go
 * @param applied every activator has the route's present splits
 * @param informed the autoscaler has been heard from since this process started
 * @param seen the autoscaler's count of each revision's pods
 */
public record Situation(
        Definition definition,
        String actor,
        Map<String, Revision> revisions,
        Route route,
        boolean applied,
        boolean informed,
        Map<String, RevisionCapacity> seen,
        @Nullable Observation observation,
        Policy policy,
        Function<Revision, Scaling> scaling,
        Function<Revision, Duration> progressDeadline,
        Instant now) {

    Revision revision(String name) {
        return requireNonNull(revisions.get(name));
    }

    Intent intent(List<Target> targets, String latest) {
        return Intent.of(targets, revisions, latest, route, this::podsShort);
    }

    int readyPods(String revision) {
        RevisionCapacity pods = seen.get(revision);
        return pods == null ? 0 : pods.readyPods();
    }

    /** Whether all that the activators have seen is known. */
    boolean isObserved() {
        return observation != null && observation.complete();
    }

    Load load(Course course) {
        Map<String, Observation.Seen> observed = observation == null ? Map.of() : observation.revisions();
        Map<String, Side> sides = new TreeMap<>();
        Stream.concat(course.revisions().stream(), seen.keySet().stream())
                .filter(revisions::containsKey)
                .forEach(name -> sides.put(name, side(revision(name), observed.get(name))));
        List<Observation.Seen> walkers = course.revisions().stream()
                .map(observed::get)
                .filter(Objects::nonNull)
                .toList();
        return new Load(
                sides,
                walkers.stream().anyMatch(Observation.Seen::active),
                walkers.stream().mapToDouble(Observation.Seen::arrivalRate).sum(),
                course.basePods(),
                walkers.stream().mapToInt(Observation.Seen::loadPods).max().orElse(0));
    }

    private Side side(Revision revision, Observation.@Nullable Seen observed) {
        RevisionCapacity pods = seen.get(revision.name());
        boolean routed = route.shares().of(revision.name()) > 0;
        return new Side(
                revision.name(),
                scaling.apply(revision),
                revision.findings().ready() && (routed || podsShort(revision) <= 0),
                readyPods(revision.name()),
                observed == null ? 0 : observed.pods(),
                observed == null || observed.ratePerPod() == 0 ? Double.MAX_VALUE : observed.ratePerPod(),
                pods == null ? null : pods.fault());
    }

    private int podsShort(Revision revision) {
        return scaling.apply(revision).minScale() - readyPods(revision.name());
    }
}
