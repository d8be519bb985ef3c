package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Namespaces;
import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.probe.Sighting;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches Sluice's pods, their PodSets and all nodes. An event only says which pod to read again. */
final class ClusterWatch implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClusterWatch.class);

    private final Watched<Pod> pods;
    private final Watched<Node> nodes;
    private final Watched<PodSet> podSets;
    private final PodBoard board;
    private final SilentNodes silentNodes = new SilentNodes();
    private final Map<String, Sighting> lastRead = new HashMap<>();
    private volatile boolean open;

    ClusterWatch(ClusterApi api, Namespaces namespaces, PodBoard board) {
        this.board = board;
        pods = new Watched<>(api, namespaces, Pod.class, Marks.MANAGED);
        nodes = Watched.clusterWide(api, Node.class);
        podSets = new Watched<>(api, namespaces, PodSet.class, null);
    }

    void start() {
        var unused = CompletableFuture.allOf(
                        pods.start(this::read), nodes.start(this::read), podSets.start(podSet -> {}))
                .thenRun(() -> {
                    nodes.list().forEach(this::read);
                    readAll(pod -> true);
                    open = true;
                    board.open();
                    log.info("In step with the cluster, which has {} of Sluice's pods", pods().size());
                });
    }

    /** Every informer has had its first list. */
    boolean isOpen() {
        return open;
    }

    Optional<String> trouble() {
        return pods.trouble()
                .or(nodes::trouble)
                .or(podSets::trouble)
                .or(() -> open ? Optional.empty() : Optional.of("still reading the cluster's pods"));
    }

    Optional<Pod> pod(String namespace, String name) {
        return pods.get(namespace, name);
    }

    List<Pod> pods() {
        return pods.list();
    }

    List<Node> nodes() {
        return nodes.list();
    }

    List<PodSet> podSets() {
        return podSets.list();
    }

    boolean isOnLostNode(Pod pod) {
        return silentNodes.isLost(pod.getSpec().getNodeName(), Instant.now());
    }

    /** A deletion and a node's silence change with time alone, so no event tells of that. */
    void catchUpWithTime() {
        readAll(pod -> pod.isMarkedForDeletion() || isOnLostNode(pod));
    }

    @Override
    public void close() {
        List.of(pods, nodes, podSets).forEach(Watched::close);
    }

    private void readAll(Predicate<Pod> which) {
        pods().stream().filter(which).forEach(this::read);
    }

    private synchronized void read(Node changed) {
        String name = changed.getMetadata().getName();
        if (silentNodes.saw(name, nodes.get("", name).orElse(null), Instant.now())) {
            readAll(pod -> name.equals(pod.getSpec().getNodeName()));
        }
    }

    private synchronized void read(Pod changed) {
        String key = Cache.metaNamespaceKeyFunc(changed);
        Sighting before = lastRead.remove(key);
        Optional<Sighting> now = pod(
                        changed.getMetadata().getNamespace(),
                        changed.getMetadata().getName())
                .flatMap(pod -> {
                    boolean same = before != null
                            && before.pod().uid().equals(pod.getMetadata().getUid());
                    return PodReading.of(pod, isOnLostNode(pod), same ? before : null, Instant.now());
                });
        now.ifPresent(seen -> lastRead.put(key, seen));
        now.ifPresentOrElse(board::report, () -> board.remove(key));
    }
}
