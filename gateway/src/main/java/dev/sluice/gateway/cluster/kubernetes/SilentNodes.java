package dev.sluice.gateway.cluster.kubernetes;

import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.NodeCondition;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Tells lost nodes from those that are only called silent. When the API server comes back from an outage, the node
 * controller may get there before the kubelets do, and call every node silent while all their pods serve.
 */
final class SilentNodes {
    /** A living kubelet corrects its node's status within ten seconds. */
    static final Duration TIME_TO_OBJECT = Duration.ofSeconds(20);

    /** The condition's own time may be from before the outage, so it counts only when it is much older. */
    private static final Duration LONG_AGO = Duration.ofMinutes(5);

    private final Map<String, Instant> lostFrom = new ConcurrentHashMap<>();

    /**
     * Notes a node's state, and says whether it was or is silent.
     *
     * @param node null if it was deleted; Kubernetes itself then fails its pods
     */
    boolean saw(String name, @Nullable Node node, Instant now) {
        Optional<NodeCondition> silence = Optional.ofNullable(node).map(Node::getStatus).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "Ready".equals(condition.getType()) && "Unknown".equals(condition.getStatus()))
                .findFirst();
        if (silence.isEmpty()) {
            return lostFrom.remove(name) != null;
        }
        String since = silence.get().getLastTransitionTime();
        boolean old = since != null && Instant.parse(since).plus(LONG_AGO).isBefore(now);
        lostFrom.putIfAbsent(name, old ? now : now.plus(TIME_TO_OBJECT));
        return true;
    }

    boolean isLost(@Nullable String node, Instant now) {
        Instant from = node == null ? null : lostFrom.get(node);
        return from != null && !now.isBefore(from);
    }
}
