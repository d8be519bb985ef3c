package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Fault;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stands in for the rollout service: the newest revision gets all traffic once it has reached its initial scale. */
public final class Deployments {
    private final World world;
    private @Nullable Deployed routed;
    private @Nullable Deployed newest;
    private @Nullable ServiceCapacity capacity;
    private int generation;
    private long version;

    private record Deployed(RevisionId id, Settings settings) {}

    Deployments(World world) {
        this.world = world;
    }

    /** What the status would say of the newest revision. */
    public @Nullable Fault fault() {
        RevisionCapacity counted = counted(newest);
        return counted == null ? null : counted.fault();
    }

    /** Publishes changed {@link Settings} without a new revision, as an override does. */
    public void publish() {
        List<RevisionPlan> revisions = Stream.of(requireNonNull(routed), requireNonNull(newest))
                .distinct()
                .map(deployed -> deployed.settings().plan(deployed.id(), isProven(deployed)))
                .toList();
        var split = new Split(
                List.of(), List.of(), List.of(new Split.Share(routed.id().name(), 100)));
        world.autoscaler().plan(new ServicePlan(World.SERVICE, ++version, revisions, List.of(split)));
    }

    void deploy(App app, Settings settings) {
        String name = "shop-%05d".formatted(++generation);
        newest = new Deployed(new RevisionId(World.SERVICE, name, name), settings);
        routed = Objects.requireNonNullElse(routed, newest);
        world.cluster().install(newest.id(), app);
        publish();
    }

    void see(ServiceCapacity seen) {
        capacity = seen;
        if (!Objects.equals(routed, newest) && isProven(newest)) {
            routed = newest;
            publish();
        }
    }

    private boolean isProven(@Nullable Deployed deployed) {
        RevisionCapacity counted = counted(deployed);
        return counted != null && counted.proven();
    }

    private @Nullable RevisionCapacity counted(@Nullable Deployed deployed) {
        return capacity == null || deployed == null
                ? null
                : capacity.revisions().stream()
                        .filter(revision -> revision.id().equals(deployed.id()))
                        .findFirst()
                        .orElse(null);
    }
}
