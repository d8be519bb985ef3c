package dev.sluice.rollout.service;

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
        List<Condition> conditions) {
    static final ServiceStatus NONE = new ServiceStatus(null, Route.NONE, false, List.of(), List.of());
}
