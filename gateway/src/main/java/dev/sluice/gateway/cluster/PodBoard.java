package dev.sluice.gateway.cluster;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.probe.EagerProbing;
import dev.sluice.gateway.cluster.probe.Outcome;
import dev.sluice.gateway.cluster.probe.Prober;
import dev.sluice.gateway.cluster.probe.Sighting;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.codec.ServerSentEvent;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The pods feed: what a runtime sees, with the readiness that {@link EagerProbing} finds ahead of it. */
public final class PodBoard implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(PodBoard.class);
    private static final Duration AWAITED_WITHOUT_PODS = Duration.ofMinutes(1);

    private final Feed<Pod> feed = new Feed<>();
    private final Feed<Hpa.Count> hpaCounts = new Feed<>();
    private final Map<String, Entry> entries = new HashMap<>();
    private final Map<RevisionId, Instant> awaited = new HashMap<>();
    private final Prober prober;
    private final Leadership leadership;
    private final MeterRegistry meters;
    private final Disposable tidying;
    private boolean mayProbe;

    PodBoard(Prober prober, Leadership leadership, MeterRegistry meters) {
        this.prober = prober;
        this.leadership = leadership;
        this.meters = meters;
        this.tidying = Flux.interval(AWAITED_WITHOUT_PODS).subscribe(tick -> forgetRevisionsWithoutPods());
    }

    /** Says that every pod has been reported, so that followers may take the board for a snapshot. A standby keeps the board up to date, but neither publishes nor probes. */
    public void open() {
        leadership.whenElected(this::lead);
    }

    public synchronized void report(Sighting seen) {
        Entry entry = entries.computeIfAbsent(seen.pod().key(), key -> new Entry(seen));
        entry.probing = entry.probing.seeing(seen, Instant.now());
        entry.act();
    }

    public synchronized void remove(String key) {
        Entry entry = entries.remove(key);
        if (entry != null) {
            entry.stop();
            feed.delete(key);
        }
    }

    /** Empty on a runtime that has no HPAs. */
    public Feed<Hpa.Count> hpaCounts() {
        return hpaCounts;
    }

    synchronized void setAwaited(RevisionId revision, boolean now) {
        boolean before = (now ? awaited.put(revision, Instant.now()) : awaited.remove(revision)) != null;
        if (before != now) {
            entries.values().stream()
                    .filter(entry -> entry.revision().equals(revision))
                    .forEach(Entry::act);
        }
    }

    Flux<ServerSentEvent<String>> events() {
        return feed.events();
    }

    synchronized int size() {
        return entries.size();
    }

    @Override
    public synchronized void close() {
        mayProbe = false;
        tidying.dispose();
        entries.values().forEach(Entry::stop);
    }

    private synchronized void lead() {
        mayProbe = !tidying.isDisposed();
        entries.values().forEach(Entry::act);
        feed.open(leadership.epoch());
        hpaCounts.open(leadership.epoch());
    }

    private synchronized void forgetRevisionsWithoutPods() {
        Instant now = Instant.now();
        entries.values().forEach(entry -> awaited.replace(entry.revision(), now));
        awaited.values().removeIf(at -> at.plus(AWAITED_WITHOUT_PODS).isBefore(now));
    }

    /** One pod, with at most one timer and one probe under way. */
    private final class Entry {
        private final Disposable.Swap timer = Disposables.swap();
        private EagerProbing probing;
        private boolean probeUnderWay;

        Entry(Sighting first) {
            probing = EagerProbing.of(first, Instant.now());
        }

        RevisionId revision() {
            return probing.seen().pod().revision();
        }

        void stop() {
            timer.dispose();
        }

        void act() {
            synchronized (PodBoard.this) {
                if (timer.isDisposed()) {
                    return;
                }
                Instant now = Instant.now();
                Pod pod = probing.pod(now);
                feed.put(pod.key(), pod);
                EagerProbing.Step step = probing.next(awaited.containsKey(revision()), now);
                if (step instanceof EagerProbing.Wait wait) {
                    timer.update(Mono.delay(Duration.between(now, wait.until())).subscribe(tick -> act()));
                } else if (step instanceof EagerProbing.Send send && mayProbe && !probeUnderWay) {
                    probeUnderWay = true;
                    prober.probe(send.ip(), send.probe()).subscribe(outcome -> learn(send, outcome));
                } else if (step instanceof EagerProbing.Leave leave) {
                    log.debug("No extra probes for {}: {}", pod.key(), leave);
                }
            }
        }

        private void learn(EagerProbing.Send sent, Outcome outcome) {
            meters.counter(
                            "sluice.gateway.eager.probes",
                            "outcome",
                            outcome.name().toLowerCase(Locale.ROOT))
                    .increment();
            synchronized (PodBoard.this) {
                probeUnderWay = false;
                probing = probing.after(sent, outcome, Instant.now());
                act();
            }
        }
    }
}
