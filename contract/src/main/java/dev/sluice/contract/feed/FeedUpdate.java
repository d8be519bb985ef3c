package dev.sluice.contract.feed;

import java.time.Instant;
import java.util.Map;
import java.util.Set;

/**
 * The changes that bring a follower to {@code position}. With none, a heartbeat.
 *
 * @param snapshot {@code changed} is all that the publisher has. A follower of observations forgets the rest; a
 *     follower of intent keeps it, since absence is not an order
 * @param deleted tombstones; a snapshot repeats the recent ones
 * @param deletedAt when each was ordered, where the publisher says
 */
public record FeedUpdate<V>(
        FeedPosition position,
        boolean snapshot,
        Map<String, V> changed,
        Set<String> deleted,
        Map<String, Instant> deletedAt) {}
