package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.knative.Mirror;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Looks;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hears of every change to an object or a service, and has the two brought into step. Only the leader runs one. */
final class ServingController implements AutoCloseable {
    private final Leadership leadership;
    private final Looks looks;
    private final Inventory inventory;
    private final RevisionObjects revisions;
    private final Sync sync;
    private final FeedFollower<Mirror> feed;
    private final Map<ServiceId, Mirror> mirrors = new ConcurrentHashMap<>();
    private final WorkQueue<ServiceId> queue = new WorkQueue<>("knative", this::work);

    /** By Route that stands alone, the Configuration that was last seen to have it. */
    private final Map<ServiceId, ServiceId> routed = new ConcurrentHashMap<>();

    ServingController(ClusterApi api, Namespaces namespaces, Leadership leadership, Rollout rollout, Looks looks) {
        this.looks = looks;
        this.leadership = leadership;
        inventory = new Inventory(api, namespaces);
        revisions = new RevisionObjects(api, inventory, rollout);
        sync = new Sync(api, inventory, mirrors, rollout, revisions, looks);
        feed = new FeedFollower<>(rollout.neighbour(), Mirror.FEED, Mirror.class);
        feed.follow(Runnable::run, update -> learn(update, namespaces));
        var unused = CompletableFuture.allOf(
                inventory.services.start(service -> queue.add(service.id())),
                inventory.configurations.start(configuration -> queue.add(configuration.id())),
                inventory.routes.start(this::hear),
                inventory.revisions.start(this::hear));
    }

    @Override
    public void close() {
        queue.close();
        feed.close();
        inventory.close();
        looks.forgetAll();
    }

    private boolean work(ServiceId id) {
        return leadership.leads() && feed.isInStep() && inventory.isInStep() && sync.run(id);
    }

    /** A snapshot that lacks a service, as after a lost database, gets it applied again. */
    private void learn(FeedUpdate<Mirror> update, Namespaces namespaces) {
        Set<ServiceId> touched = new HashSet<>(update.snapshot() ? mirrors.keySet() : Set.of());
        update.deleted().forEach(key -> touched.add(ServiceId.parse(key)));
        update.changed().values().forEach(mirror -> touched.add(mirror.service()));
        touched.removeIf(id -> !namespaces.allows(id.namespace()));
        for (ServiceId id : touched) {
            Mirror now = update.changed().get(id.toString());
            Mirror before = now == null ? mirrors.remove(id) : mirrors.put(id, now);
            routeOf(before).filter(route -> routed.remove(route, id)).ifPresent(queue::add);
            routeOf(now).ifPresent(route -> routed.put(route, id));
            queue.add(id);
        }
    }

    private void hear(Route route) {
        queue.add(route.id());
        if (route.standsAlone()) {
            inventory
                    .targetsOf(route)
                    .forEach(name -> queue.add(new ServiceId(route.id().namespace(), name)));
            Optional.ofNullable(routed.get(route.id())).ifPresent(queue::add);
        }
    }

    private void hear(Revision revision) {
        var service = new ServiceId(revision.id().namespace(), Inventory.configurationOf(revision));
        if (inventory
                .revisions
                .get(service.namespace(), revision.name())
                .filter(now -> now.uid().equals(revision.uid()))
                .isEmpty()) {
            revisions.noteDeletion(service, revision);
        }
        queue.add(service);
    }

    private static Optional<ServiceId> routeOf(@Nullable Mirror mirror) {
        return Optional.ofNullable(mirror)
                .flatMap(known -> Optional.ofNullable(known.manager().route())
                        .map(name -> new ServiceId(known.service().namespace(), name)));
    }
}
