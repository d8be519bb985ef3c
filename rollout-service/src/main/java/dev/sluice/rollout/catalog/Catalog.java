package dev.sluice.rollout.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.service.Service;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** Every service as it was last stored. Reads come from here, so they need neither a lock nor the database. */
public final class Catalog {
    private static final int MOST_WATCHERS = 1_000;

    /** The keys of the services with one label. A concurrent set can't tell its size quickly. */
    private record Shelf(NavigableSet<String> keys, AtomicInteger size) {}

    private final ConcurrentNavigableMap<String, Service> services = new ConcurrentSkipListMap<>();
    private final Map<String, Shelf> byLabel = new ConcurrentHashMap<>();
    private final Map<String, ServiceCapacity> capacities = new ConcurrentHashMap<>();
    private final Set<Consumer<Service>> watchers = ConcurrentHashMap.newKeySet();
    private final Domains domains;
    private final Listener listener;
    private volatile boolean loaded;

    /** Hears of each service, of its pods and of its end, on the thread that writes. */
    public interface Listener {
        void changed(ServiceId id, @Nullable Service service, @Nullable ServiceCapacity capacity);

        /** A host's mapping has come, changed or gone, or the service that it leads to has. */
        void mapped(String host, @Nullable DomainMapping mapping, @Nullable Service target);

        /** It has heard of every service and mapping that there is. */
        void loaded();
    }

    public Catalog(Listener listener) {
        this.listener = listener;
        this.domains = new Domains(this, listener);
    }

    public Domains domains() {
        return domains;
    }

    public Service get(ServiceId id) {
        requireLoaded();
        Service service = find(id);
        if (service == null) {
            throw new Refusal(
                    HttpStatus.NOT_FOUND, "Namespace '" + id.namespace() + "' has no service '" + id.name() + "'.");
        }
        return service;
    }

    /** The service, if it has this revision. */
    public Service getWith(ServiceId id, String revision) {
        Service service = get(id);
        if (!service.revisions().containsKey(revision)) {
            throw new Refusal(HttpStatus.NOT_FOUND, "Service " + id + " has no revision '" + revision + "'.");
        }
        return service;
    }

    public @Nullable Service find(ServiceId id) {
        return services.get(id.toString());
    }

    /** In order of key, from just after {@code after}, and read only as far as it is consumed. */
    public Stream<Service> list(Scope scope, @Nullable String after) {
        requireLoaded();
        if (after != null && scope.namespace() != null && !after.startsWith(scope.namespace() + "/")) {
            throw Refusal.badRequest("'continue' comes from another list. Start again without it.");
        }
        List<NavigableSet<String>> candidates = scope.selector()
                .terms()
                .map(terms -> terms.stream()
                        .flatMap(term -> Stream.ofNullable(byLabel.get(term)))
                        .toList())
                .min(Comparator.comparingInt(shelves ->
                        shelves.stream().mapToInt(shelf -> shelf.size.get()).sum()))
                .map(shelves ->
                        shelves.stream().map(shelf -> scope.within(shelf.keys)).toList())
                .orElse(List.of(scope.within(services.navigableKeySet())));
        return Stream.iterate(
                        next(candidates, requireNonNullElse(after, "")),
                        key -> !key.isEmpty(),
                        key -> next(candidates, key))
                .map(services::get)
                .filter(service -> service != null && scope.covers(service));
    }

    public @Nullable ServiceCapacity capacity(ServiceId id) {
        return capacities.get(id.toString());
    }

    public int size() {
        return services.size();
    }

    public boolean isLoaded() {
        return loaded;
    }

    /** The watcher hears of both sides of every change, on the thread that makes it. */
    public void watch(Consumer<Service> watcher) {
        if (watchers.size() >= MOST_WATCHERS) {
            throw Refusal.unavailable("There are " + MOST_WATCHERS
                    + " watches already. Close some, or watch a list instead of single services.");
        }
        watchers.add(watcher);
    }

    public void unwatch(Consumer<Service> watcher) {
        watchers.remove(watcher);
    }

    void requireLoaded() {
        if (!loaded) {
            throw Refusal.unavailable("The rollout service has not yet read its database. Try again shortly.");
        }
    }

    void open() {
        loaded = true;
        listener.loaded();
    }

    Collection<Service> all() {
        return services.values();
    }

    void observe(FeedUpdate<ServiceCapacity> update) {
        if (update.snapshot()) {
            capacities.keySet().retainAll(update.changed().keySet());
        }
        capacities.putAll(update.changed());
        update.deleted().forEach(capacities::remove);
        update.changed().values().forEach(seen -> listener.changed(seen.service(), find(seen.service()), seen));
    }

    void update(Change change) {
        String key = change.id().toString();
        Set<String> oldTerms = terms(change.before());
        Set<String> newTerms = terms(change.after());
        newTerms.stream().filter(term -> !oldTerms.contains(term)).forEach(term -> {
            Shelf shelf = byLabel.computeIfAbsent(
                    term, unused -> new Shelf(new ConcurrentSkipListSet<>(), new AtomicInteger()));
            shelf.keys.add(key);
            shelf.size.incrementAndGet();
        });
        services.compute(key, (same, old) -> change.after());
        oldTerms.stream()
                .filter(term -> !newTerms.contains(term))
                .forEach(term -> byLabel.computeIfPresent(term, (same, shelf) -> {
                    shelf.keys.remove(key);
                    return shelf.size.decrementAndGet() == 0 ? null : shelf;
                }));
        Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()))
                .forEach(side -> watchers.forEach(watcher -> watcher.accept(side)));
        listener.changed(change.id(), change.after(), capacity(change.id()));
        domains.follow(change);
    }

    /** Empty after the last key. */
    private static String next(List<NavigableSet<String>> sets, String after) {
        return sets.stream()
                .flatMap(keys -> Stream.ofNullable(keys.higher(after)))
                .min(Comparator.naturalOrder())
                .orElse("");
    }

    private static Set<String> terms(@Nullable Service service) {
        return service == null
                ? Set.of()
                : Selector.terms(service.manifest().labels()).collect(Collectors.toSet());
    }
}
