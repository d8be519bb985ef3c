package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.gateway.cluster.probe.Probe;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs one probe on the user's schedule until it is stopped. */
final class ProbeWorker {
    private final Loop loop;
    private final Supplier<CompletableFuture<Boolean>> attempt;
    private final Probe probe;
    private final Consumer<Boolean> verdict;
    private boolean stopped;
    private boolean lastPassed;
    private int inARow;

    /** @param verdict is told each time that the probe has passed, or failed, as often in a row as it must */
    ProbeWorker(Loop loop, Probe probe, Supplier<CompletableFuture<Boolean>> attempt, Consumer<Boolean> verdict) {
        this.loop = loop;
        this.attempt = attempt;
        this.probe = probe;
        this.verdict = verdict;
    }

    void start(Instant containerStart) {
        probeAt(containerStart.plus(probe.initialDelay()));
    }

    void stop() {
        stopped = true;
    }

    private void probeAt(Instant time) {
        loop.after(Duration.between(Instant.now(), time), () -> {
            if (stopped) {
                return;
            }
            Instant next = Instant.now().plus(probe.period());
            loop.when(attempt.get(), passed -> count(passed, next));
        });
    }

    private void count(boolean passed, Instant next) {
        if (stopped) {
            return;
        }
        probeAt(next);
        inARow = passed == lastPassed ? inARow + 1 : 1;
        lastPassed = passed;
        if (inARow >= (passed ? probe.successThreshold() : probe.failureThreshold())) {
            verdict.accept(passed);
        }
    }
}
