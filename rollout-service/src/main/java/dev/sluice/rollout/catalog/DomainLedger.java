package dev.sluice.rollout.catalog;

import dev.sluice.rollout.domain.DomainMapping;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The {@link Ledger}'s part for domain mappings, by the same rules. Its methods throw if the database is away. */
final class DomainLedger {
    private final Store store;
    private final Domains domains;

    /** Hosts that are not mapped, whatever the database says: deleted, or refused after a write that may have landed. */
    private final Set<String> unmapped = new LinkedHashSet<>();

    DomainLedger(Store store, Domains domains) {
        this.store = store;
        this.domains = domains;
    }

    /** Null deletes it. */
    void commit(String host, @Nullable DomainMapping mapping) {
        try {
            store.saveMappings(Set.of(host), unused -> mapping);
            domains.set(host, mapping);
        } finally {
            unmapped.remove(host);
            if (domains.find(host) == null) {
                unmapped.add(host);
            }
            if (unmapped.size() > Store.MOST_TOMBSTONES) {
                unmapped.remove(unmapped.iterator().next());
            }
        }
    }

    /** What this replica knows of a host wins, and what only the database knows is taken in. */
    void merge(Map<String, DomainMapping> stored) {
        Set<String> known = new HashSet<>(unmapped);
        known.addAll(domains.hosts());
        Set<String> lacking = new HashSet<>(known);
        lacking.removeIf(host -> Objects.equals(domains.find(host), stored.get(host)));
        if (!lacking.isEmpty()) {
            store.saveMappings(lacking, domains::find);
        }
        stored.forEach((host, mapping) -> {
            if (!known.contains(host)) {
                domains.set(host, mapping);
            }
        });
    }
}
