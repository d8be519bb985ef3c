package dev.sluice.rollout.service;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.revision.RevisionConditions;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Intent;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A service's conditions, with Knative's names and reasons. */
@Decision
final class ServiceConditions {
    private static final String CONFIGURATIONS_READY = "ConfigurationsReady";

    private ServiceConditions() {}

    /** {@code applied} says that every activator has the plan's splits. */
    static List<Condition> of(Revision latestCreated, Intent intent, boolean applied, List<Revision> planned) {
        Condition configuration = configuration(latestCreated);
        Condition routes = routes(intent, applied);
        List<Condition> conditions =
                new ArrayList<>(List.of(configuration, routes, Condition.readyOf(configuration, routes)));
        planned.stream()
                .flatMap(revision -> shortfall(revision).stream())
                .findFirst()
                .ifPresent(conditions::add);
        return conditions;
    }

    private static Condition configuration(Revision latest) {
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

    private static Condition routes(Intent intent, boolean applied) {
        if (intent.obstacle() != null) {
            return intent.obstacle();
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
