package dev.sluice.contract.pod;

import dev.sluice.contract.RevisionId;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A pod as its runtime sees it. Its key in the feed is {@code namespace/name}. A snapshot lists every pod there is.
 *
 * @param ready it passes its readiness probe, the kubelet's or the gateway's own. Kubernetes calls no pod ready that
 *     is being deleted; here such a pod stays ready while its containers run on behind the drain hook
 * @param endsAt set once the pod is being deleted, by anyone: when its app will be signalled at the latest
 * @param lost it will never serve again: its node is lost, or it has failed for good (evicted by the kubelet)
 * @param imageIds by container, for those that were started by tag: what the runtime says it pulled, such as {@code
 *     example.com/app@sha256:…}. Empty text where the runtime has started the container and has no such thing
 * @param caveat a sentence for the status, where this pod lacks a safeguard, such as the drain hook
 * @param parkedWith set while it is parked, which no runtime calls a fault: its {@link PodTemplate#fingerprint}
 */
public record Pod(
        RevisionId revision,
        String name,
        String uid,
        Instant createdAt,
        @Nullable Address address,
        boolean ready,
        int restarts,
        @Nullable Instant endsAt,
        boolean lost,
        @Nullable Fault fault,
        Map<String, String> imageIds,
        @Nullable String caveat,
        @Nullable String parkedWith) {
    public static final String FEED = "/internal/feeds/pods";

    /**
     * {@code DELETE} stops the pod with this uid, which has drained: its drain hook is released and its app signalled;
     * a lost pod is removed outright. Answers 204, also if there is no such pod.
     */
    public static final String PATH = "/internal/namespaces/{namespace}/pods/{name}/{uid}";

    public String key() {
        return revision.namespace() + "/" + name;
    }
}
