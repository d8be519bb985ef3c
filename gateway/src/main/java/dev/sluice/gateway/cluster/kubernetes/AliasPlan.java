package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Decision;
import dev.sluice.contract.ServiceId;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What to change so that each service and tag has its alias. Where all is as it should be, nothing. */
@Decision
final class AliasPlan {
    private AliasPlan() {}

    /** The names that a service has since it was last edited; none once it is deleted. */
    record Wish(Instant editedAt, Set<String> names) {}

    record Step(Action action, Alias alias) {}

    enum Action {
        CREATE,
        /** It points elsewhere, looks otherwise, or has passed to another service. */
        CORRECT,
        REMOVE,
        /** A Kubernetes Service that is not Sluice's has the name. */
        TELL_TAKEN
    }

    /**
     * The steps, in no particular order.
     *
     * @param wishes a service that is missing here keeps its aliases, since absence is not an order
     * @param looks a service that is missing here keeps the look that it has
     * @param existing Sluice's aliases, by key
     * @param foreign the keys of all other Kubernetes Services
     */
    static List<Step> steps(
            Map<ServiceId, Wish> wishes,
            Map<ServiceId, Look> looks,
            Map<String, Alias> existing,
            Set<String> foreign,
            String target) {
        Map<String, Alias> wanted = new HashMap<>();
        wishes.forEach((service, wish) -> wish.names().stream()
                .map(name -> new Alias(service, name, target, wish.editedAt(), looks.getOrDefault(service, Look.BARE)))
                .forEach(alias ->
                        wanted.merge(alias.key(), alias, (a, b) -> a.since().isAfter(b.since()) ? a : b)));

        List<Step> steps = new ArrayList<>();
        wanted.forEach((key, alias) -> {
            Alias there = existing.get(key);
            if (there == null) {
                steps.add(new Step(foreign.contains(key) ? Action.TELL_TAKEN : Action.CREATE, alias));
            } else if (!there.service().equals(alias.service())
                    || !there.target().equals(target)
                    || (looks.containsKey(alias.service()) && !there.look().equals(alias.look()))) {
                steps.add(new Step(Action.CORRECT, alias));
            }
        });
        existing.forEach((key, alias) -> {
            Wish wish = wishes.get(alias.service());
            // A plan or a tombstone from before the alias, as out of a backup, says nothing about it.
            if (!wanted.containsKey(key) && wish != null && !wish.editedAt().isBefore(alias.since())) {
                steps.add(new Step(Action.REMOVE, alias));
            }
        });
        return steps;
    }
}
