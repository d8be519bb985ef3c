package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.MappingMirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.gateway.cluster.knative.KnativeObject.DomainMapping;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Watched;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Brings each custom host and its DomainMapping objects into step. Only the leader runs one. */
final class MappingController implements AutoCloseable {
    /** Whoever had the host keeps it, also when Knative gave it or the database was lost. Then the oldest. */
    private static final Comparator<DomainMapping> BY_RIGHT = Comparator.comparing((DomainMapping object) ->
                    !Statuses.holds(Statuses.condition(object.statusTree(), Statuses.CLAIMED)))
            .thenComparing(DomainMapping::createdAt)
            .thenComparing(DomainMapping::uid);

    private final Namespaces namespaces;
    private final Leadership leadership;
    private final Rollout rollout;
    private final Writer writer;
    private final Absence absence;
    private final Watched<DomainMapping> objects;
    private final FeedFollower<MappingMirror> feed;
    private final Map<String, MappingMirror> mirrors = new ConcurrentHashMap<>();
    private final WorkQueue<String> hosts = new WorkQueue<>("knative-hosts", this::work);

    MappingController(ClusterApi api, Namespaces namespaces, Leadership leadership, Rollout rollout) {
        this.namespaces = namespaces;
        this.leadership = leadership;
        this.rollout = rollout;
        writer = new Writer(api);
        absence = new Absence(api);
        objects = new Watched<>(api, namespaces, DomainMapping.class, null).filedByName();
        feed = new FeedFollower<>(rollout.neighbour(), MappingMirror.FEED, MappingMirror.class);
        feed.follow(Runnable::run, this::learn);
        var unused = objects.start(object -> hosts.add(object.name()));
    }

    @Override
    public void close() {
        hosts.close();
        feed.close();
        objects.close();
    }

    /** A snapshot that lacks a host, as after a lost database, gets it applied again. */
    private void learn(FeedUpdate<MappingMirror> update) {
        Set<String> touched = new HashSet<>(update.snapshot() ? mirrors.keySet() : update.deleted());
        touched.addAll(update.changed().keySet());
        for (String host : touched) {
            mirrors.compute(host, (same, before) -> update.changed().get(host));
            hosts.add(host);
        }
    }

    /** False if it is worth repeating without news. */
    private boolean work(String host) {
        if (!leadership.leads() || !feed.isInStep() || objects.trouble().isPresent()) {
            return false;
        }
        MappingMirror mirror = mirrors.get(host);
        List<DomainMapping> claimants = objects.named(host).stream()
                .map(writer::release)
                .filter(object -> !object.isLeaving())
                .sorted(BY_RIGHT)
                .toList();
        DomainMapping holder = claimants.stream()
                .filter(object -> mirror == null || object.id().namespace().equals(mirror.namespace()))
                .findFirst()
                .orElse(null);
        claimants.stream()
                .filter(object -> !object.equals(holder))
                .forEach(object -> writer.status(object, Statuses.ofUnclaimedMapping()));
        if (holder != null) {
            return follow(holder, mirror);
        }
        return mirror == null || giveUp(new ServiceId(mirror.namespace(), host), mirror.manager());
    }

    private boolean follow(DomainMapping object, @Nullable MappingMirror mirror) {
        var source = new Source(object, null);
        if (mirror != null && source.manager().equals(mirror.manager())) {
            writer.status(object, Json.tree(mirror.status()));
            return true;
        }
        Optional<String> refusal = rollout.order(MappingMirror.APPLY, source.order(null));
        refusal.ifPresent(why -> writer.status(object, Statuses.refusing(object, Statuses.REFUSED, why)));
        return refusal.isEmpty();
    }

    /** Frees the host if the object that managed it was deleted. */
    private boolean giveUp(ServiceId id, @Nullable Manager manager) {
        return manager == null
                || !namespaces.allows(id.namespace())
                || !absence.isDeleted(DomainMapping.class, id, manager.uid(), manager.createdAt())
                || rollout.order(MappingMirror.DELETE, new ObjectOrder.Deletion(id, manager.uid()))
                        .isEmpty();
    }
}
