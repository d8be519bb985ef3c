package dev.sluice.gateway.cluster.knative;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.Mirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.Past;
import dev.sluice.gateway.cluster.knative.KnativeObject.Configuration;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.knative.KnativeObject.Service;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Look;
import dev.sluice.gateway.cluster.kubernetes.Looks;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Brings one service and its objects into step: deletes or applies first, and shows the outcome once it is there. */
final class Sync {
    private final Inventory inventory;
    private final Map<ServiceId, Mirror> mirrors;
    private final Rollout rollout;
    private final RevisionObjects revisions;
    private final Looks looks;
    private final LoneRoutes loneRoutes;
    private final Reflection reflection;
    private final Writer writer;
    private final Absence absence;

    Sync(
            ClusterApi api,
            Inventory inventory,
            Map<ServiceId, Mirror> mirrors,
            Rollout rollout,
            RevisionObjects revisions,
            Looks looks) {
        this.looks = looks;
        this.inventory = inventory;
        this.mirrors = mirrors;
        this.rollout = rollout;
        this.revisions = revisions;
        this.loneRoutes = new LoneRoutes(inventory, mirrors);
        this.reflection = new Reflection(api, inventory, revisions);
        this.writer = new Writer(api);
        this.absence = new Absence(api);
    }

    /** False if it is worth repeating without news, as a refusal is: its cause may lie in another service. */
    boolean run(ServiceId id) {
        Mirror mirror = mirrors.get(id);
        boolean routeIsPlaced = explainLoneRoute(id);
        Source source = source(id).orElse(null);
        if (source == null) {
            looks.forget(id);
        }
        if (mirror == null) {
            revisions.forget(id);
        } else if (isDeleted(mirror, source)) {
            var unused = rollout.order(
                    ObjectOrder.Deletion.PATH,
                    new ObjectOrder.Deletion(id, mirror.manager().uid()));
            return false;
        }
        return (source == null || follow(source, mirror)) && routeIsPlaced;
    }

    private boolean follow(Source source, @Nullable Mirror mirror) {
        ServiceId id = source.object().id();
        if (source.object() instanceof Service service
                && childrenOf(id).anyMatch(child -> child.isLeaving() || !child.isOwnedBy(service))) {
            // Those of an earlier Service of this name are about to be collected.
            return true;
        }
        if (mirror != null && mirror.manager().equals(source.manager())) {
            looks.put(id, source.look());
            boolean blocked = source.route() != null
                    && loneRoutes.obstacle(source.route()).isPresent();
            reflection.show(blocked ? new Source(source.object(), null) : source, mirror);
            return true;
        }
        if (mirror != null && !mayChangeRoute(source, mirror)) {
            return false;
        }
        Optional<String> refusal = rollout.order(ObjectOrder.APPLY, source.order(past(source, mirror)));
        refusal.ifPresent(why -> source.objects().forEach(object -> refuse(object, Statuses.REFUSED, why)));
        if (refusal.isPresent() && mirror == null) {
            // REST may have taken the service over, and its names must not go with this object.
            looks.put(id, Look.BARE);
        }
        return refusal.isEmpty();
    }

    private Optional<Source> source(ServiceId id) {
        Optional<Service> service = inventory.service(id);
        Optional<KnativeObject> rival =
                childrenOf(id).filter(KnativeObject::standsAlone).findFirst();
        if (service.isPresent() && rival.isEmpty()) {
            return Optional.of(new Source(service.get(), null));
        }
        service.ifPresent(object -> refuse(
                object,
                "NotOwned",
                "There is a " + rival.orElseThrow().getKind() + " of this name that the Service doesn't own."));
        return inventory
                .loneConfiguration(id)
                .map(configuration ->
                        new Source(configuration, loneRoutes.leadingTo(id).orElse(null)));
    }

    /** An object of the other kind takes the service over, as a Configuration does whose Service left it orphaned. */
    private boolean isDeleted(Mirror mirror, @Nullable Source source) {
        Manager manager = mirror.manager();
        if (source != null
                && (source.object().uid().equals(manager.uid())
                        || !source.object().getKind().equals(manager.kind()))) {
            return false;
        }
        Class<? extends KnativeObject> kind =
                manager.kind().equals(Manager.SERVICE) ? Service.class : Configuration.class;
        return absence.isDeleted(kind, mirror.service(), manager.uid(), manager.createdAt());
    }

    /** Hosts go only on an order, and stay as they are while their Route asks for what can't be served. */
    private boolean mayChangeRoute(Source source, Mirror mirror) {
        if (source.route() != null) {
            return loneRoutes.obstacle(source.route()).isEmpty();
        }
        String name = mirror.manager().route();
        if (name == null || source.object() instanceof Service) {
            return true;
        }
        var route = new ServiceId(mirror.service().namespace(), name);
        return inventory.route(route).isPresent()
                || absence.isDeleted(Route.class, route, "", mirror.manager().createdAt());
    }

    /** Absent unless the cluster has Revisions that the rollout service lacks. */
    private @Nullable Past past(Source source, @Nullable Mirror mirror) {
        Set<String> known = mirror == null
                ? Set.of()
                : mirror.revisions().stream().map(Mirror.Shown::name).collect(Collectors.toSet());
        List<Revision> unknown =
                inventory.configuration(source.object().id()).map(inventory::revisionsOf).orElse(List.of()).stream()
                        .filter(revision -> !known.contains(revision.name()))
                        .toList();
        return unknown.isEmpty() ? null : source.past(unknown);
    }

    private boolean explainLoneRoute(ServiceId id) {
        Route route = inventory
                .route(id)
                .filter(KnativeObject::standsAlone)
                .filter(seen -> !seen.isLeaving())
                .orElse(null);
        Optional<LoneRoutes.Obstacle> obstacle = route == null ? Optional.empty() : loneRoutes.obstacle(route);
        obstacle.ifPresent(why -> refuse(requireNonNull(route), why.reason(), why.message()));
        return obstacle.isEmpty();
    }

    private Stream<KnativeObject> childrenOf(ServiceId id) {
        return Stream.concat(inventory.configuration(id).stream(), inventory.route(id).stream());
    }

    private void refuse(KnativeObject object, String reason, String message) {
        writer.status(object, Statuses.refusing(object, reason, message));
    }
}
