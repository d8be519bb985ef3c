package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.pod.Hpa;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerCondition;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps an HPA on each PodSet that is to have one, and publishes what it writes to that PodSet's scale. An HPA goes with
 * its PodSet, which owns it. But for {@link #start} and {@link #close}, it is for one thread.
 */
final class Hpas implements AutoCloseable {
    private final ClusterApi api;
    private final Watched<HorizontalPodAutoscaler> existing;
    private final Feed<Hpa.Count> counts;
    private final Set<String> published = new HashSet<>();

    Hpas(ClusterApi api, Namespaces namespaces, Feed<Hpa.Count> counts) {
        this.api = api;
        this.existing = new Watched<>(api, namespaces, HorizontalPodAutoscaler.class, Marks.MANAGED);
        this.counts = counts;
    }

    void start() {
        var unused = existing.start(hpa -> {});
    }

    /** With no {@code wanted}, removes the PodSet's HPA if it has one. */
    void reconcile(PodSet podSet, RevisionId revision, @Nullable Hpa wanted) {
        Optional<HorizontalPodAutoscaler> found = existing.get(revision.namespace(), HpaManifest.nameFor(podSet));
        if (wanted == null) {
            withdraw(revision.toString());
            found.ifPresent(api::deleteUnchanged);
            return;
        }
        Optional<String> trouble = existing.trouble()
                .map(why -> "the gateway is " + why)
                .or(() -> write(HpaManifest.of(podSet, wanted, found.orElse(null)), found.orElse(null)))
                .or(() -> found.flatMap(Hpas::complaint));
        published.add(revision.toString());
        counts.put(
                revision.toString(),
                new Hpa.Count(revision, Math.max(podSet.getSpec().replicas(), wanted.minPods()), trouble.orElse(null)));
    }

    /** Withdraws the counts of all other revisions than these. */
    void retain(Set<String> revisions) {
        List.copyOf(published).stream().filter(key -> !revisions.contains(key)).forEach(this::withdraw);
    }

    @Override
    public void close() {
        existing.close();
    }

    private void withdraw(String key) {
        if (published.remove(key)) {
            counts.delete(key);
        }
    }

    /** Returns why the cluster refused. */
    private Optional<String> write(HorizontalPodAutoscaler next, @Nullable HorizontalPodAutoscaler found) {
        try {
            if (found == null) {
                api.call(client -> client.resource(next).create());
            } else if (!next.equals(found)) {
                api.call(client -> client.resource(next).update());
            }
            return Optional.empty();
        } catch (ClusterApi.Refusal refusal) {
            boolean readTooEarly = found != null && refusal.status == 409;
            return readTooEarly ? Optional.empty() : Optional.of(String.valueOf(refusal.getMessage()));
        }
    }

    private static Optional<String> complaint(HorizontalPodAutoscaler hpa) {
        return Optional.ofNullable(hpa.getStatus()).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> List.of("AbleToScale", "ScalingActive").contains(condition.getType())
                        && "False".equals(condition.getStatus()))
                .findFirst()
                .map(HorizontalPodAutoscalerCondition::getMessage);
    }
}
