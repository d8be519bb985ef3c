package dev.sluice.gateway.cluster.kubernetes;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Hpa;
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
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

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
    private final Hpas hpas;
    private final Map<RevisionId, Wanted> wanted = new ConcurrentHashMap<>();

    private record Wanted(int replicas, @Nullable Hpa hpa, Instant knownAt) {
        /** Under an HPA the scale is the HPA's, and is only lifted to a floor. */
        int replicas(int stored) {
            return hpa == null ? replicas : Math.max(stored, hpa.minPods());
        }
    }

    PodSets(ClusterApi api, ClusterWatch watch, Hpas hpas) {
        this.hpas = hpas;
        this.api = api;
        this.watch = watch;
    }

    /** Costs no call: {@link #reconcile} writes what differs. */
    void note(PodSetOrder order) {
        wanted.put(order.revision(), new Wanted(order.replicas(), order.hpa(), Instant.now()));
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
                // An HPA would count a parked pod as one that uses no CPU.
                Marks.REVISION_UID + "=" + revision.uid() + ",!" + Marks.PARKED,
                Instant.now().toString()));
        return asOwner(order.hpa() == null ? apply(podSet) : applyAllButScale(podSet));
    }

    static OwnerReference asOwner(PodSet stored) {
        return new OwnerReferenceBuilder()
                .withApiVersion(stored.getApiVersion())
                .withKind(stored.getKind())
                .withName(stored.getMetadata().getName())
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
        hpas.retain(wanted.keySet().stream().map(RevisionId::toString).collect(toSet()));
        wanted.values().removeIf(each -> each.knownAt().plus(LINGER).isBefore(now));
    }

    private void reconcile(PodSet podSet, RevisionId revision, List<Pod> pods, Instant now) {
        Wanted order = wanted.computeIfPresent(revision, (id, known) -> new Wanted(known.replicas(), known.hpa(), now));
        if (pods.isEmpty()
                && Instant.parse(podSet.getSpec().lastOrderTime()).plus(LINGER).isBefore(now)
                && hasNoPodsNow(revision)) {
            api.deleteUnchanged(podSet);
            return;
        }
        int stored = podSet.getSpec().replicas();
        int replicas = order == null ? stored : order.replicas(stored);
        var status = new PodSet.Status((int) pods.stream()
                .filter(pod -> !pod.isMarkedForDeletion() && Parking.fingerprintOf(pod) == null)
                .count());
        if (order != null) {
            hpas.reconcile(podSet, revision, order.hpa());
        }
        if (replicas != stored || !status.equals(podSet.getStatus())) {
            // The version keeps a count that an HPA has just written from being undone.
            patch(
                    podSet,
                    Map.of(
                            "metadata",
                                    Map.of(
                                            "resourceVersion",
                                            podSet.getMetadata().getResourceVersion()),
                            "spec", Map.of("replicas", replicas),
                            "status", status));
        }
    }

    private PodSet apply(PodSet podSet) {
        return api.call(client ->
                client.resource(podSet).fieldManager("sluice").forceConflicts().serverSideApply());
    }

    private PodSet applyAllButScale(PodSet podSet) {
        PodSet.Spec spec = podSet.getSpec();
        try {
            return patch(
                    podSet,
                    Map.of(
                            "metadata", Map.of("labels", podSet.getMetadata().getLabels()),
                            "spec", Map.of("selector", spec.selector(), "lastOrderTime", spec.lastOrderTime())));
        } catch (ClusterApi.Refusal refusal) {
            if (refusal.status != 404) {
                throw refusal;
            }
            return apply(podSet);
        }
    }

    private PodSet patch(PodSet podSet, Map<String, Object> fields) {
        String patch = JsonMapper.shared().writeValueAsString(fields);
        return api.call(client -> client.resource(podSet).patch(PatchContext.of(PatchType.JSON_MERGE), patch));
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
