package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Journal;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes the journal to Postgres in batches, on a thread of its own, so that scaling goes on while Postgres is down. */
@Component
final class WriteBehind implements Journal, DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(WriteBehind.class);
    private static final Duration BATCH_EVERY = Duration.ofMillis(250);
    private static final Duration PRUNE_EVERY = Duration.ofMinutes(10);

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "write-behind"));
    private final TransactionTemplate transactions;
    private final MemoryTables memory;
    private final DecisionLog decisions;
    private final History history;
    private final Clock clock;
    private Unwritten unwritten = new Unwritten();
    private Instant prunedAt = Instant.EPOCH;
    private boolean failing;

    WriteBehind(
            TransactionTemplate transactions,
            MemoryTables memory,
            DecisionLog decisions,
            History history,
            Clock clock) {
        this.transactions = transactions;
        this.memory = memory;
        this.decisions = decisions;
        this.history = history;
        this.clock = clock;
        long pause = BATCH_EVERY.toMillis();
        var unused = thread.scheduleWithFixedDelay(this::write, pause, pause, TimeUnit.MILLISECONDS);
    }

    @Override
    public synchronized void remember(RevisionId revision, RevisionMemory remembered) {
        unwritten.remember(revision, remembered);
    }

    @Override
    public synchronized void forget(RevisionId revision) {
        unwritten.forget(revision);
    }

    @Override
    public synchronized void rememberActivators(List<Activator.Identity> live) {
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
        thread.execute(this::write);
        thread.shutdown();
        thread.awaitTermination(5, TimeUnit.SECONDS);
    }

    private void write() {
        Unwritten batch = take();
        Instant now = clock.instant();
        boolean prune = now.isAfter(prunedAt.plus(PRUNE_EVERY));
        if (batch.isEmpty() && !prune) {
            return;
        }
        try {
            transactions.executeWithoutResult(transaction -> {
                save(batch);
                if (prune) {
                    prunedAt = now;
                    decisions.prune(now);
                    history.prune(now);
                }
            });
            if (failing) {
                log.info("Postgres is back, and has all that was held for it");
            }
            failing = false;
        } catch (RuntimeException e) {
            if (!failing) {
                log.warn("Can't write to Postgres; scaling goes on, and writes are held: {}", e.toString());
            }
            failing = true;
            putBack(batch);
        }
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
