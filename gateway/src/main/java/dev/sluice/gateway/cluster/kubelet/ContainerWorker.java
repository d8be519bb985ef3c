package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.ExitFault;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.kubelet.PodRecord.ContainerState;
import dev.sluice.gateway.cluster.probe.Outcome;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.Prober;
import dev.sluice.gateway.cluster.probe.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Keeps one container running: starts it, probes it, and restarts it. */
final class ContainerWorker {
    /** What it shares with the other containers of its pod. */
    record Home(PodRecord.Identity pod, Sandbox sandbox, Sandbox.Network network, Loop loop, Prober prober) {}

    final ContainerSpec spec;

    private final Home home;
    private final Environment environment;
    private final Runnable changed;
    private final List<ProbeWorker> workers = new ArrayList<>();
    private ContainerState state;
    private RestartBackoff backoff = RestartBackoff.NONE;
    private @Nullable Run run;
    private String killedFor = "";
    private boolean begun;
    private boolean stopped;

    ContainerWorker(ContainerSpec spec, ContainerState state, Home home, Runnable changed) {
        this.spec = spec;
        this.state = state;
        this.home = home;
        this.environment = new Environment(home.pod(), home.network(), spec.json());
        this.changed = changed;
    }

    /** Takes over the run that the record names. One that has left no trace is started again in its turn. */
    void adopt() {
        Run.Id recorded = state.run();
        if (recorded == null) {
            return;
        }
        run = home.sandbox().adopt(spec, environment, recorded).orElse(null);
        if (run == null) {
            state = state.exited(false, state.fault());
        } else {
            begun = true;
            watch(run);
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
        Run.Id id = state.run();
        return new Sighting.Container(
                spec.name(), id == null ? null : id.startedAt(), !state.started(), state.ready(), spec.readiness());
    }

    private void launch() {
        if (!stopped) {
            killedFor = "";
            home.loop()
                    .nowOrWhen(
                            home.sandbox().start(spec, environment, state.starts() + 1),
                            this::launched,
                            this::notLaunched);
        }
    }

    private void launched(Run started) {
        if (stopped) {
            started.kill();
            return;
        }
        run = started;
        state = state.launched(started);
        watch(started);
        changed.run();
    }

    private void notLaunched(Throwable failure) {
        if (!stopped) {
            state = state.notLaunched(StartFailure.faultOf(spec.name(), failure));
            restartAfterRunOf(Duration.ZERO);
            changed.run();
        }
    }

    private void watch(Run running) {
        home.loop().when(running.exit(), exit -> exited(running, exit));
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

    private void pastStartup(Run running) {
        stopProbing();
        state = state.pastStartup(state.ready() || spec.readiness() == null);
        probe(running, spec.readiness(), passed -> {
            if (passed != state.ready()) {
                state = state.pastStartup(passed);
                changed.run();
            }
        });
        probe(running, spec.liveness(), passed -> {
            if (!passed) {
                killFor("its liveness probe failed");
            }
        });
    }

    private void probe(Run running, @Nullable Probe probe, Consumer<Boolean> verdict) {
        if (probe != null) {
            var worker = new ProbeWorker(home.loop(), probe, () -> passes(running, probe), verdict);
            workers.add(worker);
            worker.start(running.id().startedAt());
        }
    }

    private CompletableFuture<Boolean> passes(Run running, Probe probe) {
        return probe.check() instanceof Probe.Exec exec
                ? running.passes(environment.expand(exec.command()), probe.timeout())
                : home.prober()
                        .probe(home.network().podIp(), probe)
                        .map(outcome -> outcome == Outcome.PASSED)
                        .toFuture();
    }

    private void killFor(String cause) {
        killedFor = cause;
        state = state.beingKilled();
        signal();
        changed.run();
    }

    private void signal() {
        stopProbing();
        if (run != null) {
            run.terminate();
            home.loop().after(PodRuntime.STOP_GRACE, run::kill);
        }
    }

    private void exited(Run ended, Run.Exit exit) {
        run = null;
        stopProbing();
        boolean completed =
                spec.role() == ContainerSpec.Role.INIT && exit.code().orElse(1) == 0;
        if (completed || stopped) {
            state = state.exited(completed, null);
        } else {
            restartAfterRunOf(Duration.between(ended.id().startedAt(), Instant.now()));
            state = state.exited(false, crash(exit));
        }
        changed.run();
    }

    private Fault crash(Run.Exit exit) {
        String cause = killedFor.isEmpty() ? exit.cause() : killedFor;
        return exit.code().isPresent()
                ? ExitFault.crashed(spec.name(), exit.code().getAsInt(), cause, exit.lastWords())
                : ExitFault.vanished(spec.name(), cause, exit.lastWords());
    }

    private void restartAfterRunOf(Duration duration) {
        backoff = backoff.afterRunOf(duration);
        home.loop().after(backoff.pause(), this::launch);
    }

    private void stopProbing() {
        workers.forEach(ProbeWorker::stop);
        workers.clear();
    }
}
