package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Mirror;
import dev.sluice.contract.knative.ObjectOrder.Written;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.gateway.cluster.knative.KnativeObject.Configuration;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps an object for each revision, and passes on what users do to them: live annotations, and deletion. */
final class RevisionObjects {
    private static final Logger log = LoggerFactory.getLogger(RevisionObjects.class);

    private final ClusterApi api;
    private final Inventory inventory;
    private final Rollout rollout;
    private final Writer writer;

    /** By service, the identities of the Revisions that were seen to be deleted. One that is only missing is made again. */
    private final Map<ServiceId, Set<String>> deleted = new ConcurrentHashMap<>();

    RevisionObjects(ClusterApi api, Inventory inventory, Rollout rollout) {
        this.api = api;
        this.inventory = inventory;
        this.rollout = rollout;
        this.writer = new Writer(api);
    }

    void noteDeletion(ServiceId service, Revision revision) {
        deleted.computeIfAbsent(service, unused -> ConcurrentHashMap.newKeySet())
                .add(Inventory.identityOf(revision));
    }

    void forget(ServiceId service) {
        deleted.remove(service);
    }

    /** {@code service} is absent for a Configuration that stands alone. */
    void show(Mirror mirror, Configuration configuration, @Nullable KnativeObject service) {
        Set<String> gone = deleted.computeIfAbsent(mirror.service(), unused -> ConcurrentHashMap.newKeySet());
        Set<String> identities =
                mirror.revisions().stream().map(Mirror.Shown::uid).collect(Collectors.toSet());
        gone.retainAll(identities);
        for (Revision object : inventory.revisionsOf(configuration)) {
            // One that Sluice never took in is not its to delete.
            if (object.annotations().containsKey(Keys.UID)
                    && !identities.contains(Inventory.identityOf(object))
                    && !object.isLeaving()) {
                api.deleteUnchanged(object);
            }
        }
        for (Mirror.Shown revision : mirror.revisions()) {
            if (gone.contains(revision.uid()) && remove(mirror, revision)) {
                continue;
            }
            gone.remove(revision.uid());
            Written written = written(revision, configuration, service);
            Revision seen = inventory
                    .revisions
                    .get(mirror.service().namespace(), revision.name())
                    .orElse(null);
            if (seen == null) {
                writer.status(
                        writer.create(new Revision(), revision.name(), configuration, written),
                        Statuses.ofRevision(revision));
            } else if (seen.isOwnedBy(configuration) && !seen.isLeaving()) {
                keep(mirror.service(), revision, seen, written);
            }
        }
    }

    private void keep(ServiceId service, Mirror.Shown revision, Revision seen, Written written) {
        if (!Inventory.identityOf(seen).equals(revision.uid())) {
            // A namesake from before this object took over a service that had been applied over REST.
            api.deleteUnchanged(seen);
            return;
        }
        Map<String, String> live = RevisionOrder.live(seen.annotations());
        if (!live.equals(RevisionOrder.live(written.annotations()))) {
            rollout.order(RevisionOrder.TUNE, new RevisionOrder(service, revision.name(), live))
                    .ifPresent(why -> log.warn("The annotations of {} have no effect: {}", seen.id(), why));
        }
        // What others have added stays.
        Map<String, String> labels = seen.labels();
        labels.putAll(written.labels());
        Map<String, String> annotations = seen.annotations();
        annotations.remove(Keys.ROUTES);
        written.annotations().forEach((key, value) -> {
            if (!RevisionOrder.isLive(key)) {
                annotations.put(key, value);
            }
        });
        writer.status(
                writer.update(seen, new Written(labels, annotations, Json.map(seen.specTree()))),
                Statuses.ofRevision(revision));
    }

    /** False if it is still needed, and so gets its object back. */
    private boolean remove(Mirror mirror, Mirror.Shown revision) {
        return new Absence(api).isStillServed(Revision.class, mirror.manager().createdAt())
                && rollout.order(RevisionOrder.REMOVE, new RevisionOrder(mirror.service(), revision.name(), Map.of()))
                        .isEmpty();
    }

    private static Written written(
            Mirror.Shown revision, Configuration configuration, @Nullable KnativeObject service) {
        Map<String, String> labels = new TreeMap<>(revision.written().labels());
        labels.put(Keys.CONFIGURATION_UID, configuration.uid());
        if (service == null) {
            labels.keySet().removeAll(List.of(Keys.SERVICE, Keys.SERVICE_UID));
        } else {
            labels.put(Keys.SERVICE_UID, service.uid());
        }
        Map<String, String> annotations = new TreeMap<>(revision.written().annotations());
        annotations.put(Keys.UID, revision.uid());
        return new Written(labels, annotations, revision.written().spec());
    }
}
