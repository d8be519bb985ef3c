package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Journal;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.leader.Schema;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;

/** Writes the journal to Postgres in batches, on a thread of its own, so that scaling goes on while Postgres is down. */
@Component
public final class WriteBehind implements Journal, DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(WriteBehind.class);
    private static final Duration BATCH_EVERY = Duration.ofMillis(250);
    private static final Duration PRUNE_EVERY = Duration.ofMinutes(10);
    private static final Duration CHECK_EVERY = Duration.ofSeconds(2);

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "write-behind"));
    private final Schema schema;
    private final MemoryTables memory;
    private final DecisionLog decisions;
    private final History history;
    private final Clock clock;
    /** All that the database should hold, in case it comes back with less. */
    private final Map<RevisionId, RevisionMemory> revisions = new HashMap<>();

    private List<Activator.Identity> activators = List.of();
    private Unwritten unwritten = new Unwritten();
    private Instant prunedAt = Instant.EPOCH;
    private Instant checkedAt = Instant.EPOCH;
    private volatile boolean started;
    private volatile boolean claimed;
    private boolean failing;

    WriteBehind(Schema schema, MemoryTables memory, DecisionLog decisions, History history, Clock clock) {
        this.schema = schema;
        this.memory = memory;
        this.decisions = decisions;
        this.history = history;
        this.clock = clock;
    }

    /** Reads as a leader would, so that a standby's code is loaded by the time that it has to take over. */
    public void rehearse() {
        schema.migrate();
        memory.load();
    }

    /** Takes the database over from the last leader, and returns what that one left. */
    public Fleet.Memory claim() {
        schema.claim();
        Fleet.Memory left = memory.load();
        synchronized (this) {
            revisions.putAll(left.revisions());
            activators = left.activators();
        }
        claimed = true;
        return left;
    }

    /** Begins to write. If the database was not claimed, it will be, and be given what has been decided since. */
    public void start() {
        started = true;
        long pause = BATCH_EVERY.toMillis();
        var unused = thread.scheduleWithFixedDelay(this::write, pause, pause, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void remember(RevisionId revision, RevisionMemory remembered) {
        revisions.put(revision, remembered);
        unwritten.remember(revision, remembered);
    }

    @Override
    public synchronized void forget(RevisionId revision) {
        revisions.remove(revision);
        unwritten.forget(revision);
    }

    @Override
    public synchronized void rememberActivators(List<Activator.Identity> live) {
        activators = live;
        unwritten.activators = live;
    }

    @Override
    public synchronized void decided(RevisionId revision, ScaleDecision decision) {
        Unwritten.append(unwritten.decisions, Map.entry(revision, decision));
    }

    @Override
    public synchronized void tallied(RevisionId revision, Tally.Sums sums) {
        Unwritten.append(unwritten.tallies, Map.entry(revision, sums));
    }

    @Override
    public synchronized void erase(ServiceId service) {
        unwritten.erase(service);
    }

    @Override
    public void destroy() throws InterruptedException {
        if (started) {
            thread.execute(this::write);
        }
        thread.shutdown();
        thread.awaitTermination(5, TimeUnit.SECONDS);
    }

    private void write() {
        Unwritten batch = take();
        Instant now = clock.instant();
        boolean prune = now.isAfter(prunedAt.plus(PRUNE_EVERY));
        try {
            if (!claimed) {
                reclaim();
            }
            if (!batch.isEmpty() || prune) {
                schema.write(() -> {
                    save(batch);
                    if (prune) {
                        prunedAt = now;
                        decisions.prune(now);
                        history.prune(now);
                    }
                });
            } else if (now.isAfter(checkedAt.plus(CHECK_EVERY))) {
                checkedAt = now;
                schema.check();
            }
            if (failing) {
                log.info("Postgres is back, and has all that was held for it");
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                log.warn("Can't write to Postgres; scaling goes on, and writes are held: {}", e.toString());
            }
            failing = true;
            claimed = false;
            putBack(batch);
        }
    }

    /** The database may have come back empty, or from a backup. */
    private void reclaim() {
        schema.claim();
        Fleet.Memory all = everything();
        schema.write(() -> {
            memory.clear();
            memory.save(all.revisions());
            memory.saveActivators(all.activators());
        });
        claimed = true;
    }

    private synchronized Fleet.Memory everything() {
        return new Fleet.Memory(activators, Map.copyOf(revisions));
    }

    private void save(Unwritten batch) {
        for (ServiceId service : batch.erased) {
            decisions.erase(service);
            history.erase(service);
        }
        if (batch.activators != null) {
            memory.saveActivators(batch.activators);
        }
        memory.delete(batch.forgotten);
        memory.save(batch.memories);
        decisions.add(batch.decisions);
        history.add(batch.tallies);
    }

    private synchronized Unwritten take() {
        Unwritten batch = unwritten;
        unwritten = new Unwritten();
        return batch;
    }

    private synchronized void putBack(Unwritten batch) {
        unwritten = batch.followedBy(unwritten);
    }
}
