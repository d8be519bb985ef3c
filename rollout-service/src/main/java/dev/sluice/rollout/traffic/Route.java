package dev.sluice.rollout.traffic;

import dev.sluice.contract.Decision;
import java.util.List;

/**
 * What the plan routes, which lags behind the {@link Intent}.
 *
 * @param established the service has had a routable spec. Before that there is no traffic to protect, so the route
 *     names the revisions that it waits for, and an early request is held instead of turned away
 */
@Decision
public record Route(List<Assignment> assignments, boolean established) {
    public static final Route NONE = new Route(List.of(), false);

    /** The next route: all of the intent, or, while any target isn't ready, none of it. */
    public Route toward(Intent intent) {
        if (intent.obstacle() == null) {
            return new Route(intent.assignments(), true);
        }
        return established ? this : new Route(intent.assignments(), false);
    }

    public boolean names(String revision) {
        return assignments.stream()
                .anyMatch(assignment -> assignment.revisionName().equals(revision));
    }
}
