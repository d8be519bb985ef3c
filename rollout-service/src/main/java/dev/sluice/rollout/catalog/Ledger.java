package dev.sluice.rollout.catalog;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.service.Service;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.transaction.TransactionException;

/**
 * Makes changes count: first in Postgres, then in the catalog and the feed, so that nobody acts on what a restart
 * would forget. Only the {@link Registrar}'s thread writes here.
 */
public final class Ledger {
    private static final Logger log = LoggerFactory.getLogger(Ledger.class);

    private final Store store;
    private final Catalog catalog;
    private final Reconciler reconciler;
    private final Feed<ServicePlan> plans;
    private final DomainLedger domains;
    private final Claims claims = new Claims();

    /** A commit that failed may have lost only its answer. These are written again, whole, from the catalog. */
    private final Set<ServiceId> inDoubt = new HashSet<>();

    /** Deleted services, oldest first, which a database from a backup must not bring back. */
    private final Set<ServiceId> buried = new LinkedHashSet<>();

    private long lastVersion;
    private volatile boolean writable;

    public Ledger(Store store, Catalog catalog, Reconciler reconciler, Feed<ServicePlan> plans) {
        this.store = store;
        this.catalog = catalog;
        this.reconciler = reconciler;
        this.plans = plans;
        this.domains = new DomainLedger(store, catalog.domains());
    }

    public boolean isWritable() {
        return writable;
    }

    Claims claims() {
        return claims;
    }

    /** Never below the time in milliseconds, so that versions rise even over a database restored from a backup. */
    long nextVersion() {
        lastVersion = Math.max(lastVersion + 1, System.currentTimeMillis());
        return lastVersion;
    }

    /** Reads as a leader would, so that a standby's code is loaded by the time that it has to take over. */
    void rehearse() {
        attempt(() -> store.peek().services().stream().limit(10).forEach(reconciler::plan));
    }

    /** Reads the database. {@code settle} lets settings that changed since the last run take effect first. */
    void load(UnaryOperator<Service> settle, long epoch) {
        claim(settle);
        catalog.open();
        plans.open(epoch);
        log.info("Loaded {} services", catalog.size());
    }

    void commit(List<Change> proposed) {
        List<Change> changes = proposed.stream().filter(Change::changesAnything).toList();
        if (changes.isEmpty()) {
            return;
        }
        requireWritable();
        if (!attempt(() -> store.save(changes, nextVersion()))) {
            changes.forEach(change -> inDoubt.add(change.id()));
            throw unavailable();
        }
        changes.forEach(this::publish);
    }

    /** Null deletes the host's mapping. */
    void commit(String host, @Nullable DomainMapping mapping) {
        requireWritable();
        if (!attempt(() -> domains.commit(host, mapping))) {
            throw unavailable();
        }
    }

    void requireWritable() {
        if (!writable) {
            throw unavailable();
        }
    }

    /** Finds out whether the database is there. If it is back, it is brought up to date before any other write. */
    void checkDatabase(UnaryOperator<Service> settle) {
        if (writable) {
            attempt(store::check);
        } else if (attempt(() -> claim(settle))) {
            log.info("The database is back");
        }
    }

    void pruneTombstones() {
        attempt(store::pruneTombstones);
    }

    /**
     * Merges the database and the catalog. What this replica knows wins, since the database may have come back empty or
     * from a backup. What only the database knows is taken in: at a start, everything.
     */
    private void claim(UnaryOperator<Service> settle) {
        Store.Contents contents = store.claim();
        domains.merge(contents.mappings());
        Map<ServiceId, Service> stored = new LinkedHashMap<>();
        contents.services().forEach(service -> stored.put(service.id(), service));
        contents.tombstones().values().forEach(version -> lastVersion = Math.max(lastVersion, version));
        for (Service service : stored.values()) {
            long edited = Editor.editedAt(service.definition()).toEpochMilli();
            lastVersion =
                    Math.max(lastVersion, Math.max(edited, service.publication().version()));
        }

        Set<ServiceId> known = new LinkedHashSet<>(inDoubt);
        known.addAll(buried);
        catalog.all().forEach(service -> known.add(service.id()));
        List<Change> lacking = known.stream()
                .map(id -> new Change(id, null, catalog.find(id)))
                .filter(change -> !Objects.equals(change.after(), stored.get(change.id())))
                .toList();
        List<Change> found = stored.values().stream()
                .filter(service -> !known.contains(service.id()))
                .map(service -> new Change(service.id(), service, settle.apply(service)))
                .toList();
        store.save(
                Stream.concat(lacking.stream(), found.stream().filter(Change::changesAnything))
                        .toList(),
                nextVersion());

        contents.tombstones().forEach((key, version) -> {
            if (!known.contains(ServiceId.parse(key))) {
                bury(ServiceId.parse(key), version);
            }
        });
        found.forEach(change -> publish(new Change(change.id(), null, change.after())));
        inDoubt.clear();
        writable = true;
        if (!lacking.isEmpty()) {
            log.warn("Wrote {} services again, which the database had lost or had otherwise", lacking.size());
        }
    }

    private void bury(ServiceId id, long version) {
        plans.delete(id.toString(), Instant.ofEpochMilli(version));
        buried.add(id);
        if (buried.size() > Store.MOST_TOMBSTONES) {
            buried.remove(buried.iterator().next());
        }
    }

    private boolean attempt(Runnable work) {
        try {
            work.run();
            return true;
        } catch (DataAccessException | TransactionException e) {
            if (writable) {
                log.warn("Lost the database: {}", e.getMostSpecificCause().toString());
            }
            writable = false;
            return false;
        }
    }

    private void publish(Change change) {
        claims.update(change);
        Service before = change.before();
        Service after = change.after();
        if (after == null) {
            bury(change.id(), lastVersion);
        } else if (before == null
                || !before.definition().equals(after.definition())
                || before.publication().version() != after.publication().version()) {
            buried.remove(change.id());
            plans.put(change.id().toString(), reconciler.plan(after));
        }
        catalog.update(change);
    }

    private static Refusal unavailable() {
        return Refusal.unavailable(
                "Sluice can't reach its database, so it takes no changes now. Running services are not affected. Try again once Postgres is back.");
    }
}
