package dev.sluice.activator.report;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.sluice.activator.net.Clock;
import dev.sluice.activator.routing.Routes;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.pod.Address;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends {@link ActivatorReport}s, one at a time, from the thread that applies the routes. */
public final class Reporter {
    private static final Logger log = LoggerFactory.getLogger(Reporter.class);
    private static final Duration PERIOD = Duration.ofMillis(500);
    private static final Duration AFTER_FAILURE = Duration.ofMillis(100);
    private static final Duration ANSWER_LIMIT = Duration.ofSeconds(3);

    private final Identity identity;
    private final Neighbour autoscaler;
    private final ScheduledExecutorService thread;
    private final AtomicBoolean due = new AtomicBoolean();
    private final CompletableFuture<Void> accepted = new CompletableFuture<>();
    private final CompletableFuture<Void> saidGoodbye = new CompletableFuture<>();
    private volatile ActivatorReport.Phase phase = ActivatorReport.Phase.SERVING;
    private @Nullable Source source;
    private @Nullable Future<?> timer;
    private long sequence;
    private long takenAt = Clock.now();
    private boolean underWay;
    private boolean failing;

    private record Source(Routes routes, Address peerAddress) {}

    public Reporter(Identity identity, Neighbour autoscaler, ScheduledExecutorService thread) {
        this.identity = identity;
        this.autoscaler = autoscaler;
        this.thread = thread;
    }

    /** Completes once the autoscaler has accepted a report. */
    public CompletableFuture<Void> start(Routes routes, int peerPort) {
        thread.execute(() -> source = new Source(routes, new Address(identity.ip(), peerPort)));
        reportNow();
        return accepted;
    }

    /** From any thread. If a report is under way, the next follows it at once. */
    public void reportNow() {
        if (due.compareAndSet(false, true)) {
            thread.execute(this::send);
        }
    }

    public void leaving() {
        phase = ActivatorReport.Phase.LEAVING;
        reportNow();
    }

    /** Completes once the goodbye has been accepted, or has failed: the runtime tells of this activator's end too. */
    public CompletableFuture<Void> gone() {
        phase = ActivatorReport.Phase.GONE;
        reportNow();
        return saidGoodbye;
    }

    private void send() {
        if (underWay || source == null || saidGoodbye.isDone() || !due.getAndSet(false)) {
            return;
        }
        underWay = true;
        if (timer != null) {
            timer.cancel(false);
        }
        long now = Clock.now();
        var report = new ActivatorReport(
                identity.id(),
                identity.placement(),
                source.peerAddress,
                ++sequence,
                phase,
                source.routes.applied(),
                Duration.ofNanos(now - takenAt),
                source.routes.takeLoads());
        takenAt = now;
        var unused = autoscaler
                .post(ActivatorReport.PATH, report, Void.class)
                .timeout(ANSWER_LIMIT)
                .toFuture()
                .whenCompleteAsync((nothing, failure) -> sent(report, failure), thread);
    }

    private void sent(ActivatorReport report, @Nullable Throwable failure) {
        underWay = false;
        if (failure == null) {
            accepted.complete(null);
        } else if (!failing) {
            log.warn("The autoscaler takes no reports: {}", failure.toString());
        }
        failing = failure != null;
        if (report.phase() == ActivatorReport.Phase.GONE) {
            saidGoodbye.complete(null);
            return;
        }
        long pause = failing ? AFTER_FAILURE.toNanos() : takenAt + PERIOD.toNanos() - Clock.now();
        timer = thread.schedule(this::reportNow, pause, NANOSECONDS);
        send();
    }
}
