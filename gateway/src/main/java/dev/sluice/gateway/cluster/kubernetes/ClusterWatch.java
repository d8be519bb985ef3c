package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.gateway.cluster.PodBoard;
import dev.sluice.gateway.cluster.probe.Sighting;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Informers on Sluice's pods, their PodSets and all nodes. An event only says which pod to read again. */
final class ClusterWatch implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ClusterWatch.class);

    private final SharedIndexInformer<Pod> pods;
    private final SharedIndexInformer<Node> nodes;
    private final SharedIndexInformer<PodSet> podSets;
    private final PodBoard board;
    private final Map<String, Sighting> lastRead = new HashMap<>();
    private volatile boolean open;

    ClusterWatch(KubernetesClient client, PodBoard board) {
        this.board = board;
        pods = client.pods().inAnyNamespace().withLabel(Marks.MANAGED).runnableInformer(0);
        nodes = client.nodes().runnableInformer(0);
        podSets = client.resources(PodSet.class).inAnyNamespace().runnableInformer(0);
    }

    void start() {
        pods.addEventHandler(onChange((old, pod) -> read(Cache.metaNamespaceKeyFunc(pod))));
        nodes.addEventHandler(onChange((old, node) -> {
            if (isLost(old) != isLost(node) || isLost(node)) {
                readAll(pods().stream()
                        .filter(pod -> node.getMetadata()
                                .getName()
                                .equals(pod.getSpec().getNodeName())));
            }
        }));
        var unused = CompletableFuture.allOf(
                        informers().map(ClusterWatch::startForGood).toArray(CompletableFuture<?>[]::new))
                .thenRun(() -> {
                    readAll(pods().stream());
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
        return informers()
                .filter(informer -> !open || !informer.isWatching())
                .findFirst()
                .map(informer -> "not in step with the cluster; the gateway's log has the cause");
    }

    Optional<Pod> pod(String namespace, String name) {
        return Optional.ofNullable(pods.getStore().getByKey(namespace + "/" + name));
    }

    List<Pod> pods() {
        return pods.getStore().list();
    }

    List<PodSet> podSets() {
        return podSets.getStore().list();
    }

    boolean isOnLostNode(Pod pod) {
        String node = pod.getSpec().getNodeName();
        return node != null && isLost(nodes.getStore().getByKey(node));
    }

    void readAll(Stream<Pod> some) {
        some.map(Cache::metaNamespaceKeyFunc).forEach(this::read);
    }

    @Override
    public void close() {
        informers().forEach(SharedIndexInformer::stop);
    }

    private synchronized void read(String key) {
        Sighting before = lastRead.remove(key);
        Optional<Sighting> now = Optional.ofNullable(pods.getStore().getByKey(key))
                .flatMap(pod -> {
                    boolean same = before != null
                            && before.pod().uid().equals(pod.getMetadata().getUid());
                    return PodReading.of(pod, isOnLostNode(pod), same ? before : null, Instant.now());
                });
        now.ifPresent(seen -> lastRead.put(key, seen));
        now.ifPresentOrElse(board::report, () -> board.remove(key));
    }

    /**
     * Its kubelet has gone silent. A node that is merely not in the informer may be new, and Kubernetes itself fails the
     * pods of one that was deleted.
     */
    private static boolean isLost(@Nullable Node node) {
        return node != null
                && node.getStatus() != null
                && node.getStatus().getConditions().stream()
                        .anyMatch(condition ->
                                "Ready".equals(condition.getType()) && "Unknown".equals(condition.getStatus()));
    }

    private Stream<SharedIndexInformer<?>> informers() {
        return Stream.of(pods, nodes, podSets);
    }

    /** Left to itself, an informer gives up if its first list fails. */
    private static CompletableFuture<Void> startForGood(SharedIndexInformer<?> informer) {
        return informer.exceptionHandler((started, error) -> {
                    log.warn("Can't watch {}s: {}", informer.getApiTypeClass().getSimpleName(), error.toString());
                    return true;
                })
                .start()
                .toCompletableFuture();
    }

    private static <T> ResourceEventHandler<T> onChange(BiConsumer<T, T> oldAndNew) {
        return new ResourceEventHandler<>() {
            @Override
            public void onAdd(T added) {
                oldAndNew.accept(added, added);
            }

            @Override
            public void onUpdate(T old, T updated) {
                oldAndNew.accept(old, updated);
            }

            @Override
            public void onDelete(T deleted, boolean finalStateUnknown) {
                oldAndNew.accept(deleted, deleted);
            }
        };
    }
}
