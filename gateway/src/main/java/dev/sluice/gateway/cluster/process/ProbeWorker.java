package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.probe.Outcome;
import dev.sluice.gateway.cluster.probe.Probe;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;

/** Runs one probe on the user's schedule, as a kubelet would, until it is stopped. */
final class ProbeWorker {
    private final Machine machine;
    private final ContainerSpec container;
    private final Probe probe;
    private final Consumer<Boolean> verdict;
    private boolean stopped;
    private boolean lastPassed;
    private int inARow;

    /** @param verdict is told each time that the probe has passed, or failed, as often in a row as it must */
    ProbeWorker(Machine machine, ContainerSpec container, Probe probe, Consumer<Boolean> verdict) {
        this.machine = machine;
        this.container = container;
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
        machine.after(Duration.between(Instant.now(), time), () -> {
            if (stopped) {
                return;
            }
            Instant next = Instant.now().plus(probe.period());
            if (probe.check() instanceof Probe.Exec exec) {
                execute(exec, next);
            } else {
                machine.prober
                        .probe(Machine.IP, probe)
                        .subscribe(outcome -> machine.soon(() -> count(outcome == Outcome.PASSED, next)));
            }
        });
    }

    private void execute(Probe.Exec exec, Instant next) {
        try {
            ProcessTree command = container.run(exec.command(), ProcessBuilder.Redirect.DISCARD);
            machine.after(probe.timeout(), command::killIfRunning);
            command.onExit(machine, code -> {
                command.kill();
                count(code.orElse(1) == 0, next);
            });
        } catch (IOException e) {
            count(false, next);
        }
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
