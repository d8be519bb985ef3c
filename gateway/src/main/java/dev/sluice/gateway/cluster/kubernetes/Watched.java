package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.Namespaces;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.scheduler.Schedulers;

/**
 * The objects of one kind in the namespaces that Sluice is given: one informer for each that is listed, so that Roles
 * suffice, or else one for the whole cluster. While the API server is away, they stay as they were last seen.
 */
public final class Watched<T extends HasMetadata> implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Watched.class);
    private static final String EVERYWHERE = "";
    private static final String INDEX = "key";
    private static final String NAME = "name";

    /** A list in pages is also a consistent one. Without, a lagging API server may leave out pods that exist. */
    private static final long PAGE = 500;

    private final ClusterApi api;
    private final Namespaces namespaces;
    private final String kinds;
    private final Map<String, Part> parts = new HashMap<>();

    /** With a label, only the objects that have it. */
    public Watched(ClusterApi api, Namespaces namespaces, Class<T> kind, @Nullable String label) {
        this.api = api;
        this.namespaces = namespaces;
        this.kinds = HasMetadata.getPlural(kind);
        for (String namespace : namespaces.listed().isEmpty() ? List.of(EVERYWHERE) : namespaces.listed()) {
            var all = api.client.resources(kind);
            var there = namespace.equals(EVERYWHERE) ? all.inAnyNamespace() : all.inNamespace(namespace);
            Informable<T> chosen = label == null ? there : there.withLabel(label);
            parts.put(namespace, new Part(namespace, chosen.withLimit(PAGE).runnableInformer(0)));
        }
    }

    /** For a kind that has no namespace. */
    static <T extends HasMetadata> Watched<T> clusterWide(ClusterApi api, Class<T> kind) {
        return new Watched<>(api, new Namespaces(List.of(), ""), kind, null);
    }

    /** Tells {@code changed} of each object that comes, changes or goes. Completes with the first full list. */
    public CompletableFuture<Void> start(Consumer<T> changed) {
        return CompletableFuture.allOf(
                parts.values().stream().map(part -> part.start(changed)).toArray(CompletableFuture<?>[]::new));
    }

    /** What is not being watched, if anything. */
    public Optional<String> trouble() {
        return parts.values().stream()
                .filter(part -> !part.isInStep())
                .findFirst()
                .map(part -> "not in step with the cluster's " + part + "; the gateway's log has the cause");
    }

    public Optional<T> get(String namespace, String name) {
        return Optional.ofNullable(parts.getOrDefault(namespace, parts.get(EVERYWHERE)))
                .map(part -> part.informer.getStore().getByKey(Cache.namespaceKeyFunc(namespace, name)))
                .filter(this::isInScope);
    }

    /** Files each object under a key, for {@link #filedUnder}. Call it before the start. */
    public Watched<T> filedBy(Function<T, String> key) {
        parts.values()
                .forEach(part -> part.informer.addIndexers(Map.of(
                        INDEX, object -> List.of(object.getMetadata().getNamespace() + "/" + key.apply(object)))));
        return this;
    }

    public List<T> filedUnder(String namespace, String key) {
        return Stream.ofNullable(parts.getOrDefault(namespace, parts.get(EVERYWHERE)))
                .flatMap(part -> part.informer.getIndexer().byIndex(INDEX, namespace + "/" + key).stream())
                .filter(this::isInScope)
                .toList();
    }

    /** Files each object under its name, for {@link #named}. Call it before the start. */
    public Watched<T> filedByName() {
        parts.values()
                .forEach(part -> part.informer.addIndexers(
                        Map.of(NAME, object -> List.of(object.getMetadata().getName()))));
        return this;
    }

    /** In whatever namespace. */
    public List<T> named(String name) {
        return parts.values().stream()
                .flatMap(part -> part.informer.getIndexer().byIndex(NAME, name).stream())
                .filter(this::isInScope)
                .toList();
    }

    public List<T> list() {
        return parts.values().stream()
                .flatMap(part -> part.informer.getStore().list().stream())
                .filter(this::isInScope)
                .toList();
    }

    @Override
    public void close() {
        parts.values().forEach(part -> part.informer.stop());
    }

    private boolean isInScope(T object) {
        return namespaces.allows(requireNonNullElse(object.getMetadata().getNamespace(), EVERYWHERE));
    }

    private final class Part {
        private final String namespace;
        private final SharedIndexInformer<T> informer;
        private final CompletableFuture<@Nullable Void> known = new CompletableFuture<>();
        private volatile boolean namespaceIsGone;

        Part(String namespace, SharedIndexInformer<T> informer) {
            this.namespace = namespace;
            this.informer = informer.itemStore(new Lean<>());
        }

        CompletableFuture<@Nullable Void> start(Consumer<T> changed) {
            var unused = informer.addEventHandler(new OnChange<>(changed))
                    // Left to itself, an informer gives up if its first list fails.
                    .exceptionHandler((started, error) -> {
                        if (!namespaceIsGone) {
                            log.warn("Can't watch {}: {}", this, error.toString());
                        }
                        if (!namespace.equals(EVERYWHERE)) {
                            Schedulers.boundedElastic().schedule(this::lookForNamespace);
                        }
                        return true;
                    })
                    .start()
                    .thenRun(() -> known.complete(null));
            return known;
        }

        boolean isInStep() {
            return known.isDone() && (informer.isWatching() || namespaceIsGone);
        }

        /** A deleted namespace takes Sluice's Role along. It is empty for sure, and mustn't hold up the others. */
        private void lookForNamespace() {
            try {
                namespaceIsGone = api.call(client -> Optional.ofNullable(
                                client.namespaces().withName(namespace).get()))
                        .isEmpty();
            } catch (RuntimeException e) {
                log.debug("Can't tell whether namespace {} exists: {}", namespace, e.toString());
            }
            if (namespaceIsGone) {
                known.complete(null);
            }
        }

        @Override
        public String toString() {
            return namespace.equals(EVERYWHERE) ? kinds : kinds + " in namespace " + namespace;
        }
    }

    /** Who wrote which field is most of an object's size, and nothing here reads it. */
    private static final class Lean<T extends HasMetadata> extends BasicItemStore<T> {
        Lean() {
            super(Cache::metaNamespaceKeyFunc);
        }

        @Override
        public T put(String key, T object) {
            object.getMetadata().setManagedFields(List.of());
            return super.put(key, object);
        }
    }

    private record OnChange<T>(Consumer<T> changed) implements ResourceEventHandler<T> {
        @Override
        public void onAdd(T added) {
            changed.accept(added);
        }

        @Override
        public void onUpdate(T old, T updated) {
            changed.accept(updated);
        }

        @Override
        public void onDelete(T deleted, boolean finalStateUnknown) {
            changed.accept(deleted);
        }
    }
}
