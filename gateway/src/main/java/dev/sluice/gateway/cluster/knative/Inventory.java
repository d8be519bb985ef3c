package dev.sluice.gateway.cluster.knative;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.cluster.knative.KnativeObject.Configuration;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.knative.KnativeObject.Service;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Watched;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The four kinds of object, as the watches last heard of them. */
final class Inventory implements AutoCloseable {
    private static final String ALONE = "alone";

    final Watched<Service> services;
    final Watched<Configuration> configurations;
    final Watched<Route> routes;
    final Watched<Revision> revisions;

    Inventory(ClusterApi api, Namespaces namespaces) {
        services = new Watched<>(api, namespaces, Service.class, null);
        configurations = new Watched<>(api, namespaces, Configuration.class, null);
        routes = new Watched<>(api, namespaces, Route.class, null).filedBy(route -> route.standsAlone() ? ALONE : "");
        revisions = new Watched<>(api, namespaces, Revision.class, null).filedBy(Inventory::configurationOf);
    }

    static String configurationOf(Revision revision) {
        return revision.labels().getOrDefault(Keys.CONFIGURATION, "");
    }

    /** The uid that its pods carry. Not the object's own: Knative's Services select their pods by that. */
    static String identityOf(Revision revision) {
        return revision.annotations()
                .getOrDefault(
                        Keys.UID,
                        UUID.nameUUIDFromBytes(revision.uid().getBytes(UTF_8)).toString());
    }

    boolean isInStep() {
        return all().allMatch(kind -> kind.trouble().isEmpty());
    }

    Optional<Service> service(ServiceId id) {
        return services.get(id.namespace(), id.name()).filter(service -> !service.isLeaving());
    }

    Optional<Configuration> configuration(ServiceId id) {
        return configurations.get(id.namespace(), id.name());
    }

    Optional<Configuration> loneConfiguration(ServiceId id) {
        return configuration(id).filter(configuration -> configuration.standsAlone() && !configuration.isLeaving());
    }

    Optional<Route> route(ServiceId id) {
        return routes.get(id.namespace(), id.name());
    }

    /** Oldest first. */
    List<Route> loneRoutes(String namespace) {
        return routes.filedUnder(namespace, ALONE).stream()
                .filter(route -> !route.isLeaving())
                .sorted(Comparator.comparing(Route::createdAt).thenComparing(Route::name))
                .toList();
    }

    List<Revision> revisionsOf(Configuration configuration) {
        return revisions.filedUnder(configuration.id().namespace(), configuration.name()).stream()
                .filter(revision -> revision.isOwnedBy(configuration))
                .toList();
    }

    /** The names of the Configurations that a Route's targets belong to, as far as they are known. */
    Set<String> targetsOf(Route route) {
        Set<String> names = new TreeSet<>();
        for (JsonNode target : route.specTree().path("traffic").values()) {
            names.add(revisions
                    .get(route.id().namespace(), target.path("revisionName").asString(""))
                    .map(Inventory::configurationOf)
                    .orElse(target.path("configurationName").asString("")));
        }
        names.remove("");
        return names;
    }

    @Override
    public void close() {
        all().forEach(Watched::close);
    }

    private Stream<Watched<?>> all() {
        return Stream.of(services, configurations, routes, revisions);
    }
}
