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
                    .map(now -> new Sighting(now, rollout, Outcome.of(applied, now, rollout)))
                    .orElseGet(() -> deleted(applied));
        } catch (ApiFailure e) {
            if (!e.isAbsence()) {
                throw e;
            }
            return deleted(applied);
        }
    }

    private static Sighting deleted(Service applied) {
        var outcome = new Outcome(Outcome.Kind.SUPERSEDED, "It was deleted.");
        return new Sighting(applied, new Rollout(MissingNode.getInstance()), Optional.of(outcome));
    }
}
