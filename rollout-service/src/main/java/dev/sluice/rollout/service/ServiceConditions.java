package dev.sluice.rollout.service;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.progress.Pilot;
import dev.sluice.rollout.progress.Rollouts;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.revision.RevisionConditions;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Intent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A service's conditions, with Knative's names and reasons. */
@Decision
final class ServiceConditions {
    private static final String CONFIGURATIONS_READY = "ConfigurationsReady";

    private ServiceConditions() {}

    /** {@code applied} says that every activator has the plan's splits. */
    static List<Condition> of(
            Revision latestCreated,
            Rollouts rollouts,
            @Nullable Condition obstacle,
            boolean applied,
            List<Revision> planned) {
        Condition configuration = configuration(latestCreated, rollouts.rejection());
        Condition routes = routes(obstacle, applied);
        // A blocked rollout knows the cure, which the revision's own complaint doesn't.
        Condition ready = Pilot.BLOCKED.equals(routes.reason())
                ? Condition.readyOf(routes)
                : Condition.readyOf(configuration, routes);
        List<Condition> conditions = new ArrayList<>(List.of(configuration, routes, ready));
        planned.stream()
                .flatMap(revision -> shortfall(revision).stream())
                .findFirst()
                .ifPresent(conditions::add);
        Rollouts.Rejection rejection = rollouts.rejection();
        if (rollouts.undo() != null || (rejection != null && !rejection.failure())) {
            conditions.add(Condition.unmet(
                            "FollowsSpec",
                            "Undone",
                            "An undo overrules the spec. Retry the rollout to follow it again.")
                    .asWarning());
        }
        return conditions;
    }

    private static Condition configuration(Revision latest, Rollouts.@Nullable Rejection rejection) {
        if (rejection != null && !(rejection.failure() && latest.findings().failed())) {
            return rejection.failure()
                    ? Condition.unmet(CONFIGURATIONS_READY, "RolledBack", rejection.message())
                    : Condition.met(CONFIGURATIONS_READY);
        }
        String subject = "Revision \"" + latest.name() + "\" ";
        Fault failure = latest.findings().failure();
        if (failure == null) {
            return latest.findings().proven()
                    ? Condition.met(CONFIGURATIONS_READY)
                    : Condition.unknown(CONFIGURATIONS_READY, "Deploying", subject + "is not yet ready.");
        }
        return latest.findings().failed()
                ? Condition.unmet(
                        CONFIGURATIONS_READY, "RevisionFailed", subject + "failed with message: " + failure.message())
                : Condition.unknown(
                        CONFIGURATIONS_READY, failure.reason(), subject + "is not yet ready: " + failure.message());
    }

    private static Condition routes(@Nullable Condition obstacle, boolean applied) {
        if (obstacle != null) {
            return obstacle;
        }
        return applied
                ? Condition.met(Intent.ROUTES_READY)
                : Condition.unknown(
                        Intent.ROUTES_READY, "IngressNotConfigured", "Waiting for every activator to apply the route.");
    }

    private static Optional<Condition> shortfall(Revision revision) {
        return Optional.ofNullable(revision.findings().shortfall())
                .map(fault -> Condition.unmet(
                                RevisionConditions.FULLY_SCALED,
                                fault.reason(),
                                "Revision \"" + revision.name() + "\" serves, but can't get more pods: "
                                        + fault.message())
                        .asWarning());
    }
}
