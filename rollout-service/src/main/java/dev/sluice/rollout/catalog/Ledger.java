package dev.sluice.rollout.catalog;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.service.Service;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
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
    private final Claims claims = new Claims();

    /** A commit that failed may have lost only its answer. These are written again, whole, from the catalog. */
    private final Set<ServiceId> inDoubt = new HashSet<>();

    private long lastVersion;
    private volatile boolean writable;

    public Ledger(Store store, Catalog catalog, Reconciler reconciler, Feed<ServicePlan> plans) {
        this.store = store;
        this.catalog = catalog;
        this.reconciler = reconciler;
        this.plans = plans;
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

    /** Reads the database. {@code settle} lets settings that changed since the last run take effect first. */
    void load(UnaryOperator<Service> settle) {
        Store.Contents contents = store.load();
        contents.tombstones().values().forEach(version -> lastVersion = Math.max(lastVersion, version));
        contents.services()
                .forEach(service -> lastVersion =
                        Math.max(lastVersion, service.publication().version()));
        List<Change> changes = contents.services().stream()
                .map(service -> new Change(service.id(), service, settle.apply(service)))
                .toList();
        store.save(changes.stream().filter(Change::changesAnything).toList(), lastVersion);

        contents.tombstones().keySet().forEach(plans::delete);
        changes.forEach(change -> publish(new Change(change.id(), null, change.after())));
        writable = true;
        catalog.open();
        plans.open();
        log.info("Loaded {} services", changes.size());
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

    void requireWritable() {
        if (!writable) {
            throw unavailable();
        }
    }

    /** Finds out whether the database is there, and if it is back, clears the doubts before any other write. */
    void checkDatabase() {
        boolean reached = attempt(() -> {
            store.ping();
            if (!inDoubt.isEmpty()) {
                store.save(
                        inDoubt.stream()
                                .map(id -> new Change(id, null, catalog.find(id)))
                                .toList(),
                        nextVersion());
                inDoubt.clear();
            }
        });
        if (reached && !writable) {
            log.info("The database is back");
            writable = true;
        }
    }

    void pruneTombstones() {
        attempt(store::pruneTombstones);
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
            plans.delete(change.id().toString());
        } else if (before == null
                || before.publication().version() != after.publication().version()) {
            plans.put(change.id().toString(), reconciler.plan(after));
        }
        catalog.update(change);
    }

    private static Refusal unavailable() {
        return Refusal.unavailable(
                "Sluice can't reach its database, so it takes no changes now. Running services are not affected. Try again once Postgres is back.");
    }
}
