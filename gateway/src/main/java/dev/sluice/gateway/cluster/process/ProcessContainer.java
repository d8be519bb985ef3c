package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.ExitFault;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.Sighting;
import dev.sluice.gateway.cluster.process.PodRecord.ContainerState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one container's process running as a kubelet would: starts it, probes it, and restarts it. */
final class ProcessContainer {
    final ContainerSpec spec;
    final ContainerLog log;

    private final Machine machine;
    private final Runnable changed;
    private final List<ProbeWorker> workers = new ArrayList<>();
    private ContainerState state;
    private RestartBackoff backoff = RestartBackoff.NONE;
    private @Nullable ProcessTree tree;
    private String killedFor = "";
    private boolean begun;
    private boolean stopped;

    ProcessContainer(ContainerSpec spec, ContainerState state, ContainerLog log, Machine machine, Runnable changed) {
        this.spec = spec;
        this.state = state;
        this.log = log;
        this.machine = machine;
        this.changed = changed;
    }

    /** Takes over the process that the record names. One that has ended meanwhile is started again in its turn. */
    void adopt() {
        ProcessId recorded = state.process();
        if (recorded == null) {
            return;
        }
        tree = ProcessTree.adopt(recorded).orElse(null);
        if (tree == null) {
            state = new ContainerState(null, state.starts(), false, false, state.fault());
        } else {
            begun = true;
            watch(tree);
        }
    }

    /** Starts it, unless that has been seen to. */
    void begin() {
        if (!begun && !state.started()) {
            begun = true;
            launch();
        }
    }

    void stop() {
        stopped = true;
        signal();
    }

    ContainerState state() {
        return state;
    }

    Sighting.Container sighting() {
        ProcessId process = state.process();
        return new Sighting.Container(
                spec.name(),
                process == null ? null : process.startedAt(),
                !state.started(),
                state.ready(),
                spec.readiness());
    }

    private void launch() {
        if (stopped) {
            return;
        }
        killedFor = "";
        try {
            tree = spec.run(spec.command(), log.appending());
            state = new ContainerState(tree.id(), state.starts() + 1, false, false, state.fault());
            watch(tree);
        } catch (IOException e) {
            Fault fault = ExitFault.unstartable(spec.name(), "StartError", String.valueOf(e.getMessage()));
            state = new ContainerState(null, state.starts() + 1, false, false, fault);
            restartAfterRunOf(Duration.ZERO);
        }
        changed.run();
    }

    private void watch(ProcessTree running) {
        running.onExit(machine, code -> exited(running, code));
        if (spec.role() == ContainerSpec.Role.INIT) {
            return;
        }
        if (state.started() || spec.startup() == null) {
            pastStartup(running);
            return;
        }
        probe(running, spec.startup(), passed -> {
            if (passed) {
                pastStartup(running);
                changed.run();
            } else {
                killFor("its startup probe failed");
            }
        });
    }

    private void pastStartup(ProcessTree running) {
        stopProbing();
        setReady(state.ready() || spec.readiness() == null);
        probe(running, spec.readiness(), passed -> {
            if (passed != state.ready()) {
                setReady(passed);
                changed.run();
            }
        });
        probe(running, spec.liveness(), passed -> {
            if (!passed) {
                killFor("its liveness probe failed");
            }
        });
    }

    private void setReady(boolean ready) {
        state = new ContainerState(state.process(), state.starts(), true, ready, ready ? null : state.fault());
    }

    private void probe(ProcessTree running, @Nullable Probe probe, Consumer<Boolean> verdict) {
        if (probe != null) {
            var worker = new ProbeWorker(machine, spec, probe, verdict);
            workers.add(worker);
            worker.start(running.id().startedAt());
        }
    }

    private void killFor(String cause) {
        killedFor = cause;
        state = new ContainerState(state.process(), state.starts(), false, false, state.fault());
        signal();
        changed.run();
    }

    private void signal() {
        stopProbing();
        if (tree != null) {
            tree.terminate();
            machine.after(PodRuntime.STOP_GRACE, tree::killIfRunning);
        }
    }

    private void exited(ProcessTree ended, OptionalInt code) {
        ended.kill();
        tree = null;
        stopProbing();
        boolean completed = spec.role() == ContainerSpec.Role.INIT && code.orElse(1) == 0;
        if (completed || stopped) {
            state = new ContainerState(null, state.starts(), completed, false, null);
        } else {
            restartAfterRunOf(Duration.between(ended.id().startedAt(), Instant.now()));
            state = new ContainerState(null, state.starts(), false, false, crash(code));
        }
        changed.run();
    }

    private Fault crash(OptionalInt code) {
        String lastWords = log.tail(20, 2048);
        return code.isPresent()
                ? ExitFault.crashed(spec.name(), code.getAsInt(), killedFor, lastWords)
                : ExitFault.vanished(spec.name(), killedFor, lastWords);
    }

    private void restartAfterRunOf(Duration run) {
        backoff = backoff.afterRunOf(run);
        machine.after(backoff.pause(), this::launch);
    }

    private void stopProbing() {
        workers.forEach(ProbeWorker::stop);
        workers.clear();
    }
}
