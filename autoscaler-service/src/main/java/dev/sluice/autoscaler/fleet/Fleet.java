package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.activators.Activators;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The autoscaler's whole state, for one thread. Each method takes a piece of news and acts on it at once, for the
 * services that it concerns; a sleeping service costs nothing until then.
 */
public final class Fleet {
    /** A pod may be reported after its service's deletion, if its creation was under way. */
    private static final int REMEMBERED_DELETIONS = 20_000;

    private final Surroundings around;
    private final Activators activators;
    private final Map<ServiceId, Service> services = new HashMap<>();
    private final Map<String, Pod> pods = new HashMap<>();
    private final Map<String, Hpa.Count> hpaCounts = new HashMap<>();
    private final Map<ServiceId, Instant> deletions = new LinkedHashMap<>();
    private final Set<Service> touched = new LinkedHashSet<>();
    private final Set<Service> awake = new LinkedHashSet<>();
    private final Set<Service> awaitingActivators = new LinkedHashSet<>();
    private final Set<Service> stranded = new HashSet<>();
    private List<Activator.Identity> rememberedActivators;
    private boolean knowsPlans;
    private boolean knowsPods;

    /** What an earlier autoscaler left in the {@link Journal}. */
    public record Memory(List<Activator.Identity> activators, Map<RevisionId, RevisionMemory> revisions) {}

    public Fleet(Memory memory, Effects effects, Journal journal, RandomGenerator random, Instant now) {
        this.activators = new Activators(memory.activators(), now);
        this.rememberedActivators = activators.identities();
        this.around = new Surroundings(activators, effects, journal, random, now);
        memory.revisions()
                .forEach((id, remembered) ->
                        touch(id.service()).revision(id, now).restore(remembered));
    }

    /** Nothing is decided or published until both the plans and the pods have been seen whole. */
    public boolean isInformed() {
        return knowsPlans && knowsPods;
    }

    /** Whether the activators have applied every plan. */
    public boolean isConfirmed() {
        return isInformed() && awaitingActivators.stream().noneMatch(Service::isUnconfirmed);
    }

    public Activators activators() {
        return activators;
    }

    /** A service's revisions, or null if there is no such service. */
    public @Nullable Collection<Revision> revisionsOf(ServiceId id) {
        Service service = services.get(id);
        return service == null ? null : service.revisions();
    }

    public Stream<Revision> awakeRevisions() {
        return awake.stream().flatMap(service -> service.revisions().stream());
    }

    /** The services with pods that the rollout service has lost track of. */
    public int strandedServices() {
        return stranded.size();
    }

    public void plans(FeedUpdate<ServicePlan> update, Instant now) {
        if (update.snapshot()) {
            Set<ServiceId> forgotten = new HashSet<>(services.keySet());
            update.changed().values().forEach(plan -> forgotten.remove(plan.service()));
            update.deleted().forEach(key -> forgotten.remove(ServiceId.parse(key)));
            forgotten.forEach(id -> touch(id).leftOutOfSnapshot());
        }
        for (ServicePlan plan : update.changed().values()) {
            deletions.remove(plan.service());
            touch(plan.service()).plan(plan, now);
        }
        for (String key : update.deleted()) {
            ServiceId id = ServiceId.parse(key);
            Instant orderedAt = update.deletedAt().getOrDefault(key, Instant.MAX);
            deletions.put(id, orderedAt);
            touch(id).delete(orderedAt, now);
            if (deletions.size() > REMEMBERED_DELETIONS) {
                deletions.remove(deletions.keySet().iterator().next());
            }
        }
        knowsPlans = true;
        settle(now);
    }

    public void pods(FeedUpdate<Pod> update, Instant now) {
        Set<String> gone = new HashSet<>(update.snapshot() ? pods.keySet() : update.deleted());
        gone.removeAll(update.changed().keySet());
        for (String key : gone) {
            Pod pod = pods.remove(key);
            if (pod != null) {
                touch(pod.revision().service()).revisions().forEach(revision -> revision.podGone(pod.name()));
            }
        }
        pods.putAll(update.changed());
        update.changed().values().forEach(pod -> revisionOf(pod, now).observe(pod, now));
        if (update.snapshot()) {
            touched.addAll(awake);
            touched.forEach(service -> service.revisions().forEach(Revision::gatewayRestarted));
        }
        knowsPods = true;
        settle(now);
    }

    public void hpaCounts(FeedUpdate<Hpa.Count> update, Instant now) {
        for (String key : Set.copyOf(update.snapshot() ? hpaCounts.keySet() : update.deleted())) {
            Hpa.Count gone = hpaCounts.remove(key);
            if (gone != null) {
                touchIfKnown(gone);
            }
        }
        hpaCounts.putAll(update.changed());
        update.changed().values().forEach(this::touchIfKnown);
        settle(now);
    }

    public void report(ActivatorReport report, Instant now) {
        Activator sender = activators.accept(report, now);
        if (sender == null) {
            return;
        }
        for (RevisionLoad load : report.loads()) {
            Service service = services.get(load.revision().service());
            Revision revision = service == null ? null : service.find(load.revision());
            if (service != null && revision != null) {
                revision.add(sender, report.covers(), load, now);
                if (awake.add(service) || load.waiting() > 0) {
                    touched.add(service);
                }
            }
        }
        if (report.phase() == ActivatorReport.Phase.GONE) {
            activators.remove(report.id());
        } else if (report.phase() == ActivatorReport.Phase.LEAVING) {
            touched.addAll(awake);
        }
        touched.addAll(awaitingActivators);
        noteActivators();
        settle(now);
    }

    public void activatorEnded(String id, Instant now) {
        activators.remove(id);
        noteActivators();
        settle(now);
    }

    /** The gateway's answer to an order; null if there was none. */
    public void answered(RevisionId id, PodSetOrder.@Nullable Receipt receipt, Instant now) {
        touch(id.service()).revision(id, now).answered(receipt, now);
        settle(now);
    }

    /** Drains and replaces a pod. Returns whether the service has it. */
    public boolean replacePod(ServiceId service, String name, Instant now) {
        Pod pod = pods.get(service.namespace() + "/" + name);
        if (pod == null || !pod.revision().service().equals(service)) {
            return false;
        }
        revisionOf(pod, now).replacePod(name, now);
        settle(now);
        return true;
    }

    /** To be called once a second. */
    public void tick(Instant now) {
        activators.overdue(now).forEach(around.effects()::askIfEnded);
        if (!isInformed()) {
            return;
        }
        List<Service> due = List.copyOf(awake);
        due.forEach(service -> isolated(service, () -> service.sample(now)));
        touched.addAll(due);
        settle(now);
        for (Service service : due) {
            service.remember();
            if (service.isAsleep()) {
                awake.remove(service);
            }
        }
    }

    private void settle(Instant now) {
        if (!isInformed()) {
            return;
        }
        for (Service service : touched) {
            service.revisions().forEach(revision -> revision.hear(hpaCountOf(revision.id())));
            isolated(service, () -> service.reconcile(now));
            list(awaitingActivators, service, service.awaitsActivators());
            list(stranded, service, service.isStranded() && !service.isOver());
            if (service.isOver()) {
                services.remove(service.id());
                awake.remove(service);
            } else {
                awake.add(service);
            }
        }
        touched.clear();
    }

    /** The uid keeps out the count of an earlier service of the same name. */
    private Hpa.@Nullable Count hpaCountOf(RevisionId revision) {
        Hpa.Count count = hpaCounts.isEmpty() ? null : hpaCounts.get(revision.toString());
        return count != null && count.revision().equals(revision) ? count : null;
    }

    private static void list(Set<Service> set, Service service, boolean belongs) {
        if (belongs) {
            set.add(service);
        } else {
            set.remove(service);
        }
    }

    /** A fault in one service's decisions must not stop the others'. */
    private void isolated(Service service, Runnable work) {
        try {
            work.run();
        } catch (RuntimeException fault) {
            around.effects().failed(service.id(), fault);
        }
    }

    private void noteActivators() {
        List<Activator.Identity> live = activators.identities();
        if (!live.equals(rememberedActivators)) {
            rememberedActivators = live;
            around.journal().rememberActivators(live);
            touched.addAll(awake);
        }
    }

    private Revision revisionOf(Pod pod, Instant now) {
        Service service = touch(pod.revision().service());
        Instant deletedAt = deletions.get(service.id());
        if (deletedAt != null) {
            service.delete(deletedAt, now);
        }
        return service.revision(pod.revision(), now);
    }

    private void touchIfKnown(Hpa.Count count) {
        if (services.containsKey(count.revision().service())) {
            touch(count.revision().service());
        }
    }

    private Service touch(ServiceId id) {
        Service service = services.computeIfAbsent(id, key -> new Service(key, around));
        touched.add(service);
        return service;
    }
}
