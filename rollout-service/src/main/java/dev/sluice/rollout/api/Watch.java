package dev.sluice.rollout.api;

import dev.sluice.contract.ServiceId;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.Scope;
import dev.sluice.rollout.service.Service;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * One client's watch: the services as they are, {@code SYNCED}, and then their changes. It remembers only which
 * services changed, so a slow client skips states instead of piling them up.
 */
final class Watch {
    private static final Duration HEARTBEAT = Duration.ofSeconds(10);

    private final Catalog catalog;
    private final Scope scope;
    private final Views views;
    private final Set<ServiceId> changed = new LinkedHashSet<>();
    private final Map<ServiceId, Service> sent = new ConcurrentHashMap<>();
    private final Sinks.Many<Boolean> wakeUps = Sinks.unsafe().many().replay().latest();

    private record Notice(String type, Views.Resource object) {}

    private Watch(Catalog catalog, Scope scope, Views views) {
        this.catalog = catalog;
        this.scope = scope;
        this.views = views;
    }

    static Flux<String> events(Catalog catalog, Scope scope, Views views) {
        var watch = new Watch(catalog, scope, views);
        Consumer<Service> watcher = watch::hear;
        return Flux.using(
                () -> {
                    catalog.watch(watcher);
                    return watcher;
                },
                unused -> watch.events(),
                catalog::unwatch);
    }

    private Flux<String> events() {
        Flux<String> changes = wakeUps.asFlux()
                .onBackpressureLatest()
                .publishOn(Schedulers.parallel(), 1)
                .concatMap(wakeUp -> notices(takeChanged()), 0);
        Flux<String> heartbeats = Flux.interval(HEARTBEAT).onBackpressureDrop().map(tick -> ":\n\n");
        return Flux.concat(
                notices(catalog.list(scope, null).map(Service::id).toList()).subscribeOn(Schedulers.parallel()),
                Mono.just("event:SYNCED\ndata:{\"type\":\"SYNCED\"}\n\n"),
                Flux.merge(1, changes, heartbeats));
    }

    private synchronized void hear(Service service) {
        if (!scope.covers(service)) {
            return;
        }
        if (catalog.find(service.id()) == null && !sent.containsKey(service.id())) {
            // It came and went unseen.
            changed.remove(service.id());
        } else {
            changed.add(service.id());
            wakeUps.tryEmitNext(true);
        }
    }

    private synchronized List<ServiceId> takeChanged() {
        List<ServiceId> taken = List.copyOf(changed);
        changed.clear();
        return taken;
    }

    private Flux<String> notices(List<ServiceId> ids) {
        return Flux.fromIterable(ids)
                .mapNotNull(this::notice)
                .map(notice -> "event:" + notice.type + "\ndata:"
                        + Call.JSON.writeValueAsString(Redaction.forCaller(scope.caller(), notice)) + "\n\n");
    }

    private synchronized @Nullable Notice notice(ServiceId id) {
        Service now = catalog.find(id);
        if (now == null || !scope.covers(now)) {
            Service last = sent.remove(id);
            return last == null ? null : new Notice("DELETED", views.service(last));
        }
        Service last = sent.put(id, now);
        Views.Resource view = views.service(now);
        if (last == null) {
            return new Notice("ADDED", view);
        }
        return view.equals(views.service(last)) ? null : new Notice("MODIFIED", view);
    }
}
