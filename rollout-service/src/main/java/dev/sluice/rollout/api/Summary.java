package dev.sluice.rollout.api;

import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.progress.Rollouts;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.traffic.Assignment;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A service at a glance.
 *
 * @param overruled a rollback or an undo keeps traffic from following the spec, until someone retries
 * @param rollout the running one
 * @param revisions those that are routed, have pods or took part in the last rollout, oldest first
 */
record Summary(
        String namespace,
        String name,
        String url,
        Standing.State state,
        @Nullable String message,
        boolean overruled,
        @Nullable Progress rollout,
        List<Share> revisions) {

    record Progress(int number, Rollout.Phase phase, Rollout.Hold hold) {}

    /** A revision's traffic and pods, with the scale settings that hold for it after defaults and any override. */
    record Share(
            String name,
            long generation,
            int percent,
            List<String> tags,
            int readyPods,
            int wantedPods,
            int minScale,
            int maxScale,
            boolean overridden,
            long windowSeconds,
            long scaleDownDelaySeconds) {}

    static Summary of(Service service, Standing standing, @Nullable ServiceCapacity capacity, Policies policies) {
        Rollouts rollouts = service.status().rollouts();
        Rollout running = rollouts.running();
        Map<String, RevisionCapacity> pods = Reconciler.observed(service, capacity);
        return new Summary(
                service.id().namespace(),
                service.id().name(),
                policies.hosts().url(service.manifest(), null),
                standing.state(),
                standing.message(),
                rollouts.rejection() != null || rollouts.undo() != null || Standing.wasTurnedBack(service),
                running == null ? null : new Progress(running.number(), running.phase(), running.hold()),
                inPlay(service, pods.keySet())
                        .map(revision -> share(service, revision, pods.get(revision.name()), policies.planner()))
                        .toList());
    }

    private static Stream<Revision> inPlay(Service service, Set<String> planned) {
        Set<String> names = new HashSet<>(planned);
        service.status().route().assignments().forEach(assignment -> names.add(assignment.revisionName()));
        Rollout last = service.status().rollouts().last();
        if (last != null) {
            names.addAll(last.course().from().revisions());
            names.addAll(last.course().to().revisions());
        }
        return names.stream()
                .flatMap(name -> Stream.ofNullable(service.revisions().get(name)))
                .sorted(Comparator.comparingLong(Revision::generation));
    }

    private static Share share(Service service, Revision revision, @Nullable RevisionCapacity pods, Planner planner) {
        List<Assignment> routed = service.status().route().assignments().stream()
                .filter(assignment -> assignment.revisionName().equals(revision.name()))
                .toList();
        Scaling scaling = planner.scaling(revision);
        return new Share(
                revision.name(),
                revision.generation(),
                routed.stream().mapToInt(Assignment::percent).sum(),
                routed.stream().flatMap(each -> Stream.ofNullable(each.tag())).toList(),
                pods == null ? 0 : pods.readyPods(),
                pods == null ? 0 : pods.wantedPods(),
                scaling.minScale(),
                scaling.maxScale(),
                revision.override() != null,
                scaling.window().toSeconds(),
                scaling.scaleDownDelay().toSeconds());
    }
}
