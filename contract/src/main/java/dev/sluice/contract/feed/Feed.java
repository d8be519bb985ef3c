package dev.sluice.contract.feed;

import dev.sluice.contract.leader.Leadership;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.http.codec.ServerSentEvent;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.json.JsonMapper;

/**
 * Publishes a map as server-sent events: a snapshot, then changes, with a version and a heartbeat.
 *
 * <p>Only each key's latest value is kept, in order of version, and a follower is no more than a version in that
 * order. So a slow follower costs no memory: it skips the values that it was too slow for.
 */
public final class Feed<V> {
    static final Duration HEARTBEAT = Duration.ofSeconds(2);
    static final int KEPT_TOMBSTONES = 20_000;

    private static final long BEFORE_SNAPSHOT = -1;

    private final String stream = UUID.randomUUID().toString();
    private final Map<String, Entry> byKey = new HashMap<>();
    private final NavigableMap<Long, Entry> byVersion = new TreeMap<>();
    private final NavigableSet<Long> tombstones = new TreeSet<>();
    private final Sinks.Many<Long> published = Sinks.unsafe().many().replay().latest();
    private long version;
    private long forgottenUpTo;
    private long epoch;
    private boolean open;

    private record Entry(
            String key,
            long version,
            @Nullable String json,
            @Nullable Instant deletedAt) {
        ServerSentEvent<String> event() {
            return ServerSentEvent.builder(json == null ? Objects.toString(deletedAt, "") : json)
                    .event(json == null ? FeedEvents.DELETE : FeedEvents.PUT)
                    .id(key)
                    .build();
        }
    }

    /** Followers hear nothing until this is called, so that none mistakes a half-loaded map for a snapshot. */
    public void open() {
        open(Leadership.UNCONTESTED);
    }

    /** The same for a leader. A follower that has heard a later one refuses this feed. */
    public synchronized void open(long leadersEpoch) {
        epoch = leadersEpoch;
        open = true;
        publish();
    }

    /** Sets a value, unless it is unchanged, and returns the position from which followers have it. */
    public FeedPosition put(String key, V value) {
        return set(key, JsonMapper.shared().writeValueAsString(value), null);
    }

    /** Leaves a tombstone, also for a key that this feed never had: a follower may have it from an earlier stream. */
    public FeedPosition delete(String key) {
        return set(key, null, null);
    }

    /** A tombstone that says when it was ordered, so that a follower can tell one from an old backup. */
    public FeedPosition delete(String key, Instant orderedAt) {
        return set(key, null, orderedAt);
    }

    /** One follower's events, to be returned from a controller. */
    public Flux<ServerSentEvent<String>> events() {
        return Flux.defer(() -> {
            var sent = new AtomicLong(BEFORE_SNAPSHOT);
            return Flux.merge(published.asFlux(), Flux.interval(HEARTBEAT))
                    .onBackpressureLatest()
                    .concatMap(wakeUp -> batchAfter(sent), 0);
        });
    }

    private synchronized FeedPosition set(String key, @Nullable String json, @Nullable Instant deletedAt) {
        Entry old = byKey.get(key);
        if (old != null) {
            if (Objects.equals(old.json, json) && Objects.equals(old.deletedAt, deletedAt)) {
                return new FeedPosition(stream, old.version);
            }
            forget(old);
        }
        var entry = new Entry(key, ++version, json, deletedAt);
        byKey.put(key, entry);
        byVersion.put(entry.version, entry);
        if (json == null) {
            bury(entry);
        }
        publish();
        return new FeedPosition(stream, entry.version);
    }

    private void bury(Entry tombstone) {
        tombstones.add(tombstone.version);
        if (tombstones.size() > KEPT_TOMBSTONES) {
            forgottenUpTo = tombstones.first();
            forget(byVersion.ceilingEntry(forgottenUpTo).getValue());
        }
    }

    private void forget(Entry entry) {
        byKey.remove(entry.key);
        byVersion.remove(entry.version);
        tombstones.remove(entry.version);
    }

    private void publish() {
        if (open) {
            published.tryEmitNext(version);
        }
    }

    private synchronized Flux<ServerSentEvent<String>> batchAfter(AtomicLong sent) {
        if (!open) {
            return Flux.empty();
        }
        long after = sent.getAndSet(version);
        if (after != BEFORE_SNAPSHOT && after < forgottenUpTo) {
            return Flux.error(new IllegalStateException("A follower fell behind the kept tombstones"));
        }
        List<ServerSentEvent<String>> batch = new ArrayList<>();
        if (after == BEFORE_SNAPSHOT) {
            batch.add(ServerSentEvent.builder(Long.toString(epoch))
                    .event(FeedEvents.EPOCH)
                    .build());
        }
        byVersion.tailMap(after, false).values().forEach(entry -> batch.add(entry.event()));
        String position = JsonMapper.shared().writeValueAsString(new FeedPosition(stream, version));
        batch.add(ServerSentEvent.builder(position).event(FeedEvents.SYNC).build());
        return Flux.fromIterable(batch);
    }
}
