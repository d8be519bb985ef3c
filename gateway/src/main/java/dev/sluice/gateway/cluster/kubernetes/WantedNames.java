package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.plan.Split;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Wish;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the rollout service has said of each service's hosts. A snapshot that lacks a service changes nothing. */
final class WantedNames {
    /** Far longer than it takes to see an alias that was created as its service was deleted. */
    private static final Duration TOMBSTONE_LIFE = Duration.ofMinutes(10);

    private final Namespaces namespaces;
    private final Map<ServiceId, Wish> wishes = new HashMap<>();
    private final Map<ServiceId, Instant> deletedAt = new HashMap<>();

    /** As much of a {@link dev.sluice.contract.plan.ServicePlan} as is read from its feed. */
    record Plan(ServiceId service, long version, @Nullable Instant editedAt, List<Split> splits) {
        Wish wish() {
            Stream<String> firstLabels = splits.stream()
                    .flatMap(split -> split.internalHosts().stream())
                    .map(host -> host.replaceFirst("\\..*", ""));
            return new Wish(
                    requireNonNullElse(editedAt, Instant.ofEpochMilli(version)),
                    Stream.concat(Stream.of(service.name()), firstLabels).collect(toUnmodifiableSet()));
        }
    }

    WantedNames(Namespaces namespaces) {
        this.namespaces = namespaces;
    }

    synchronized void learn(FeedUpdate<Plan> update, Instant now) {
        for (String key : update.deleted()) {
            wishes.put(ServiceId.parse(key), new Wish(update.deletedAt().getOrDefault(key, now), Set.of()));
            deletedAt.put(ServiceId.parse(key), now);
        }
        for (Plan plan : update.changed().values()) {
            if (namespaces.allows(plan.service().namespace())) {
                wishes.put(plan.service(), plan.wish());
                deletedAt.remove(plan.service());
            }
        }
    }

    synchronized Map<ServiceId, Wish> wishes() {
        return new HashMap<>(wishes);
    }

    /** Drops the old tombstones, but not those of services that still have an alias to remove. */
    synchronized void forgetTombstones(Set<ServiceId> unfinished, Instant now) {
        List<ServiceId> done = deletedAt.entrySet().stream()
                .filter(entry -> entry.getValue().plus(TOMBSTONE_LIFE).isBefore(now))
                .map(Map.Entry::getKey)
                .filter(service -> !unfinished.contains(service))
                .toList();
        done.forEach(wishes::remove);
        done.forEach(deletedAt::remove);
    }
}
