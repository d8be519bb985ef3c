package dev.sluice.gateway.cluster.kubernetes;

import static java.util.stream.Collectors.groupingBy;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.PodSetOrder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a PodSet for each revision that has pods.
 *
 * <p>Deleting one takes its pods along, so a deletion must never cross a create. Every order for pods first writes its
 * time to the PodSet. A PodSet is deleted only once that order's creates must have landed, a fresh list shows no pod,
 * and it has not been written since. This needs no lock, and holds between two gateways too.
 */
final class PodSets {
    private static final Logger log = LoggerFactory.getLogger(PodSets.class);

    /** Longer than a create can be under way. */
    private static final Duration LINGER = Duration.ofSeconds(20);

    private final ClusterApi api;
    private final ClusterWatch watch;
    private final Map<RevisionId, Wanted> wanted = new ConcurrentHashMap<>();

    private record Wanted(int replicas, Instant knownAt) {}

    PodSets(ClusterApi api, ClusterWatch watch) {
        this.api = api;
        this.watch = watch;
    }

    /** Costs no call: {@link #reconcile} writes what differs. */
    void note(PodSetOrder order) {
        wanted.put(order.revision(), new Wanted(order.replicas(), Instant.now()));
    }

    /** Makes sure of the PodSet, for pods that are created right away. */
    OwnerReference ownerFor(PodSetOrder order) {
        RevisionId revision = order.revision();
        var podSet = new PodSet();
        podSet.setMetadata(new ObjectMetaBuilder()
                .withNamespace(revision.namespace())
                .withName(revision.name())
                .withLabels(Marks.labels(revision))
                .build());
        podSet.setSpec(new PodSet.Spec(
                order.replicas(),
                Marks.REVISION_UID + "=" + revision.uid(),
                Instant.now().toString()));
        PodSet stored = api.call(client ->
                client.resource(podSet).fieldManager("sluice").forceConflicts().serverSideApply());
        return new OwnerReferenceBuilder()
                .withApiVersion(stored.getApiVersion())
                .withKind(stored.getKind())
                .withName(revision.name())
                .withUid(stored.getMetadata().getUid())
                .withController(true)
                .build();
    }

    void reconcile(Instant now) {
        // By name, not uid: the pods of a service that was deleted and made again share the PodSet for a while.
        Map<String, List<Pod>> pods = watch.pods().stream()
                .collect(groupingBy(pod -> pod.getMetadata().getNamespace() + "/"
                        + pod.getMetadata().getLabels().get(Marks.REVISION)));
        for (PodSet podSet : watch.podSets()) {
            try {
                Marks.revisionOf(podSet)
                        .ifPresent(revision ->
                                reconcile(podSet, revision, pods.getOrDefault(revision.toString(), List.of()), now));
            } catch (ClusterApi.Refusal refusal) {
                log.debug("Left PodSet {} as it is: {}", podSet.getMetadata().getName(), refusal.getMessage());
            }
        }
        wanted.values().removeIf(each -> each.knownAt().plus(LINGER).isBefore(now));
    }

    private void reconcile(PodSet podSet, RevisionId revision, List<Pod> pods, Instant now) {
        Wanted order = wanted.computeIfPresent(revision, (id, known) -> new Wanted(known.replicas(), now));
        if (pods.isEmpty()
                && Instant.parse(podSet.getSpec().lastOrderTime()).plus(LINGER).isBefore(now)
                && hasNoPodsNow(revision)) {
            api.deleteUnchanged(podSet);
            return;
        }
        int replicas = order == null ? podSet.getSpec().replicas() : order.replicas();
        var status = new PodSet.Status(
                (int) pods.stream().filter(pod -> !pod.isMarkedForDeletion()).count());
        if (replicas != podSet.getSpec().replicas() || !status.equals(podSet.getStatus())) {
            String patch =
                    "{\"spec\":{\"replicas\":%s},\"status\":{\"replicas\":%s}}".formatted(replicas, status.replicas());
            api.call(client -> client.resource(podSet).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
        }
    }

    private boolean hasNoPodsNow(RevisionId revision) {
        return api.call(client -> client.pods()
                        .inNamespace(revision.namespace())
                        .withLabel(Marks.MANAGED)
                        .withLabel(Marks.REVISION, revision.name())
                        .list())
                .getItems()
                .isEmpty();
    }
}
