package dev.sluice.rollout.api;

import dev.sluice.rollout.progress.Pilot;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.revision.RevisionConditions;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Intent;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How a service is doing, in one word and at most one sentence. */
record Standing(State state, @Nullable String message) {

    /** The most urgent first. */
    enum State {
        FAILED,
        /** Requests fail, which only the autoscaler sees. */
        ERRORS,
        /** Its rollout goes no further until a person acts. */
        HELD,
        ROLLED_BACK,
        /** It serves, but can't get the pods that it needs. */
        DEGRADED,
        ROLLING_OUT,
        STARTING,
        SERVING,
        ASLEEP
    }

    static Standing of(Service service, boolean hasPods, boolean failsRequests) {
        Standing own = of(service, hasPods);
        // Errors are counted for a while after the rollback that ended them.
        boolean explained = own.state == State.FAILED || own.state == State.ROLLED_BACK;
        return failsRequests && !explained ? new Standing(State.ERRORS, own.message) : own;
    }

    private static Standing of(Service service, boolean hasPods) {
        List<Condition> conditions = service.status().conditions();
        Optional<Condition> ready = Condition.find(conditions, Condition.READY);
        String cause = ready.map(Condition::message).orElse(null);
        String routes = Condition.find(conditions, Intent.ROUTES_READY)
                .map(Condition::reason)
                .orElse("");
        Rollout running = service.status().rollouts().running();

        if (running != null && (running.hold() != Rollout.Hold.NONE || routes.equals(Pilot.BLOCKED))) {
            return new Standing(State.HELD, cause);
        }
        if (ready.filter(Condition::failed).isPresent()) {
            // After a rollback an older revision serves, unless that has failed too.
            boolean spared = wasTurnedBack(service) && !routes.equals("RevisionMissing");
            return new Standing(spared ? State.ROLLED_BACK : State.FAILED, cause);
        }
        Optional<Condition> shortfall = Condition.find(conditions, RevisionConditions.FULLY_SCALED);
        if (shortfall.isPresent()) {
            return new Standing(State.DEGRADED, shortfall.get().message());
        }
        if (ready.filter(Condition::holds).isEmpty()) {
            return new Standing(running == null ? State.STARTING : State.ROLLING_OUT, cause);
        }
        return new Standing(
                hasPods ? State.SERVING : State.ASLEEP,
                Condition.find(conditions, "FollowsSpec")
                        .map(Condition::message)
                        .orElse(null));
    }

    static boolean wasTurnedBack(Service service) {
        Rollout last = service.status().rollouts().last();
        return last != null
                && last.generation() == service.definition().generation()
                && (last.phase() == Rollout.Phase.ROLLING_BACK || last.phase() == Rollout.Phase.ROLLED_BACK);
    }
}
