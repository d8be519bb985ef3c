package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Mirror;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Pairs Routes and Configurations that stand alone. A pair is one service, so each has at most one of the other. */
record LoneRoutes(Inventory inventory, Map<ServiceId, Mirror> mirrors) {
    /** Why a Route can't be served, as its {@code Ready} condition. */
    record Obstacle(String reason, String message) {}

    /** The Route that it has keeps its place for as long as it leads nowhere else. Otherwise the oldest gets it. */
    Optional<Route> leadingTo(ServiceId configuration) {
        Mirror mirror = mirrors.get(configuration);
        String attached = mirror == null ? null : mirror.manager().route();
        List<Route> routes = inventory.loneRoutes(configuration.namespace());
        Stream<Route> kept = routes.stream()
                .filter(route -> route.name().equals(attached))
                .filter(route -> {
                    Set<String> targets = inventory.targetsOf(route);
                    return targets.size() != 1
                            || targets.contains(configuration.name())
                            || !exists(route, targets.iterator().next());
                });
        Stream<Route> others =
                routes.stream().filter(route -> inventory.targetsOf(route).equals(Set.of(configuration.name())));
        return Stream.concat(kept, others).findFirst();
    }

    Optional<Obstacle> obstacle(Route route) {
        Set<String> targets = inventory.targetsOf(route);
        if (targets.isEmpty()) {
            return obstacle("RevisionMissing", "No Revision referenced in traffic was found.");
        }
        if (targets.size() > 1) {
            return obstacle(
                    Statuses.REFUSED,
                    "Sluice splits traffic among one Configuration's revisions, not over " + targets + ".");
        }
        var target = new ServiceId(route.id().namespace(), targets.iterator().next());
        String subject = "Configuration \"" + target.name() + "\" ";
        if (!exists(route, target.name())) {
            return inventory.service(target).isPresent()
                    ? obstacle(Statuses.REFUSED, subject + "belongs to a Service. Add a tag to that Service instead.")
                    : obstacle("ConfigurationMissing", subject + "referenced in traffic not found.");
        }
        return leadingTo(target)
                .filter(other -> !other.name().equals(route.name()))
                .flatMap(other -> obstacle(
                        Statuses.REFUSED,
                        subject + "has the Route \"" + other.name() + "\" already. Add a tag to that one instead."));
    }

    private boolean exists(Route route, String configuration) {
        return inventory
                .loneConfiguration(new ServiceId(route.id().namespace(), configuration))
                .isPresent();
    }

    private static Optional<Obstacle> obstacle(String reason, String message) {
        return Optional.of(new Obstacle(reason, message));
    }
}
