package dev.sluice.contract.feed;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.link.Neighbour;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.reactive.function.client.WebClientRequestException;
import org.springframework.web.reactive.function.client.WebClientResponseException;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.SynchronousSink;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/** Follows a neighbour's {@link Feed} for good, from a new snapshot after every break. Healthy while in step. */
public final class FeedFollower<V> implements HealthIndicator, AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(FeedFollower.class);
    private static final Duration SILENCE = Feed.HEARTBEAT.multipliedBy(3);
    private static final Retry RECONNECT = Retry.backoff(Long.MAX_VALUE, Duration.ofMillis(50))
            .maxBackoff(Duration.ofMillis(400))
            .transientErrors(true);

    /** During an upgrade, a publisher may know fields that this service doesn't, or lack some that it does. */
    private static final JsonMapper TOLERANT = JsonMapper.builder()
            .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
            .build();

    private final Neighbour publisher;
    private final String path;
    private final Class<V> type;
    private final Disposable.Swap subscription = Disposables.swap();
    private final AtomicLong newestEpoch = new AtomicLong();
    private volatile @Nullable String trouble = "no snapshot yet";

    public FeedFollower(Neighbour publisher, String path, Class<V> type) {
        this.publisher = publisher;
        this.path = path;
        this.type = type;
    }

    /** Hands each update to {@code consumer} on {@code executor}, in order. If it throws, a snapshot follows. */
    public void follow(Executor executor, Consumer<FeedUpdate<V>> consumer) {
        subscription.update(Flux.defer(this::updates)
                .publishOn(Schedulers.fromExecutor(executor), 1)
                .doOnNext(update -> {
                    consumer.accept(update);
                    if (update.snapshot()) {
                        log.info("In step with {}{}", publisher, path);
                        trouble = null;
                    }
                })
                .doOnError(this::lose)
                .retryWhen(RECONNECT)
                .subscribe());
    }

    public boolean isInStep() {
        return trouble == null;
    }

    @Override
    public Health health() {
        String why = trouble;
        return why == null
                ? Health.up().build()
                : Health.down()
                        .withDetail("feed", publisher + path)
                        .withDetail("reason", why)
                        .build();
    }

    @Override
    public void close() {
        subscription.dispose();
    }

    private Flux<FeedUpdate<V>> updates() {
        return publisher
                .events(path)
                .timeout(SILENCE)
                .handle(new Batch()::add)
                .concatWith(Mono.error(() -> new IllegalStateException("the feed ended")));
    }

    private void lose(Throwable cause) {
        // A publisher that isn't up yet is no news. One whose events can't be read or applied is.
        boolean unreachable = cause instanceof WebClientRequestException
                || cause instanceof WebClientResponseException.ServiceUnavailable;
        if (trouble == null || !(unreachable || cause.toString().equals(trouble))) {
            log.warn("Out of step with {}{}: {}", publisher, path, cause.toString());
        }
        trouble = cause.toString();
    }

    /** Gathers one connection's events up to each sync. */
    private final class Batch {
        private boolean snapshot = true;
        private Map<String, V> changed = new LinkedHashMap<>();
        private Set<String> deleted = new LinkedHashSet<>();
        private Map<String, Instant> deletedAt = new HashMap<>();

        void add(ServerSentEvent<String> event, SynchronousSink<FeedUpdate<V>> updates) {
            switch (requireNonNull(event.event())) {
                case FeedEvents.PUT -> changed.put(requireNonNull(event.id()), read(event, type));
                case FeedEvents.DELETE -> bury(requireNonNull(event.id()), event.data());
                case FeedEvents.EPOCH -> fence(Long.parseLong(requireNonNull(event.data())));
                case FeedEvents.SYNC -> {
                    updates.next(
                            new FeedUpdate<>(read(event, FeedPosition.class), snapshot, changed, deleted, deletedAt));
                    snapshot = false;
                    changed = new LinkedHashMap<>();
                    deleted = new LinkedHashSet<>();
                    deletedAt = new HashMap<>();
                }
                default -> log.debug("Skipped an event of a newer publisher: {}", event.event());
            }
        }

        private void bury(String key, @Nullable String time) {
            deleted.add(key);
            if (time != null && !time.isEmpty()) {
                deletedAt.put(key, Instant.parse(time));
            }
        }

        private void fence(long epoch) {
            if (Leadership.isOutdated(epoch, newestEpoch.accumulateAndGet(epoch, Math::max))) {
                throw new IllegalStateException("this replica has been deposed");
            }
        }

        private <T> T read(ServerSentEvent<String> event, Class<T> as) {
            return TOLERANT.readValue(event.data(), as);
        }
    }
}
