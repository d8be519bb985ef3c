package dev.sluice.cli.progress;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.ApiFailure;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import java.util.Optional;
import tools.jackson.databind.node.MissingNode;

/** One look at a service that was changed. */
public record Sighting(Service service, Rollout rollout, Optional<Outcome> outcome) {
    public static Sighting of(AdminApi api, Service applied) {
        try {
            Rollout rollout = Rollout.newestOf(api.rollouts(applied.name()));
            return api.find(applied.name())
                    .map(now -> new Sighting(now, rollout, Outcome.of(applied, now, rollout)).confirmed(api))
                    .orElseGet(() -> deleted(applied));
        } catch (ApiFailure e) {
            if (!e.isAbsence()) {
                throw e;
            }
            return deleted(applied);
        }
    }

    /** The service and its rollout are two reads. An outcome counts only if the rollout stood still around them. */
    private Sighting confirmed(AdminApi api) {
        if (outcome.isEmpty()) {
            return this;
        }
        Rollout after = Rollout.newestOf(api.rollouts(service.name()));
        return new Sighting(service, after, outcome.filter(reached -> after.standsAs(rollout)));
    }

    private static Sighting deleted(Service applied) {
        var outcome = new Outcome(Outcome.Kind.SUPERSEDED, "It was deleted.");
        return new Sighting(applied, new Rollout(MissingNode.getInstance()), Optional.of(outcome));
    }
}
