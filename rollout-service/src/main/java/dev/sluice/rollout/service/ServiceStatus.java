package dev.sluice.rollout.service;

import dev.sluice.rollout.progress.Rollouts;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Assignment;
import dev.sluice.rollout.traffic.Route;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far a service has come toward its definition.
 *
 * @param route what the plan routes
 * @param applied every activator has had the plan's splits
 * @param served the last route that every activator is known to have applied
 */
public record ServiceStatus(
        @Nullable String latestReady,
        Route route,
        boolean applied,
        List<Assignment> served,
        List<Condition> conditions,
        Rollouts rollouts) {
    static final ServiceStatus NONE = new ServiceStatus(null, Route.NONE, false, List.of(), List.of(), Rollouts.NONE);

    boolean hasSameCourseAs(ServiceStatus other) {
        return route.equals(other.route) && rollouts.equals(other.rollouts);
    }

    ServiceStatus steered(Rollouts next, @Nullable String nextLatestReady) {
        return new ServiceStatus(
                nextLatestReady == null ? latestReady : nextLatestReady, route, applied, served, conditions, next);
    }
}
