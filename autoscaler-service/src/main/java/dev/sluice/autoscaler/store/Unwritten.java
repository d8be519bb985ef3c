package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What waits to be written. Of memories only the latest counts; of decisions and tallies the oldest give way. */
final class Unwritten {
    private static final int MOST_RECORDS = 50_000;

    final Map<RevisionId, RevisionMemory> memories = new LinkedHashMap<>();
    final Set<RevisionId> forgotten = new LinkedHashSet<>();
    final Set<ServiceId> erased = new LinkedHashSet<>();
    final Deque<Map.Entry<RevisionId, ScaleDecision>> decisions = new ArrayDeque<>();
    final Deque<Map.Entry<RevisionId, Tally.Sums>> tallies = new ArrayDeque<>();

    @Nullable
    List<Activator.Identity> activators;

    void remember(RevisionId revision, RevisionMemory memory) {
        forgotten.remove(revision);
        memories.put(revision, memory);
    }

    void forget(RevisionId revision) {
        memories.remove(revision);
        forgotten.add(revision);
    }

    void erase(ServiceId service) {
        erased.add(service);
        decisions.removeIf(entry -> entry.getKey().service().equals(service));
        tallies.removeIf(entry -> entry.getKey().service().equals(service));
    }

    static <T> void append(Deque<T> records, T record) {
        if (records.size() == MOST_RECORDS) {
            records.removeFirst();
        }
        records.addLast(record);
    }

    /** Adds what came while this batch failed to be written. */
    Unwritten followedBy(Unwritten later) {
        later.erased.forEach(this::erase);
        later.forgotten.forEach(this::forget);
        later.memories.forEach(this::remember);
        later.decisions.forEach(entry -> append(decisions, entry));
        later.tallies.forEach(entry -> append(tallies, entry));
        activators = later.activators == null ? activators : later.activators;
        return this;
    }

    boolean isEmpty() {
        return activators == null
                && Stream.of(memories.keySet(), forgotten, erased, decisions, tallies)
                        .allMatch(Collection::isEmpty);
    }
}
