package dev.sluice.gateway.cluster.docker;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.gateway.cluster.RuntimeUnreachable;
import dev.sluice.gateway.cluster.kubelet.FreePorts;
import dev.sluice.gateway.cluster.kubelet.Host;
import dev.sluice.gateway.cluster.kubelet.PodRecord;
import dev.sluice.gateway.cluster.kubelet.Sandbox;
import dev.sluice.gateway.cluster.process.ProcessId;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Runs containers on a Docker engine. */
final class DockerHost implements Host {
    private static final Logger log = LoggerFactory.getLogger(DockerHost.class);
    private static final Duration LAST_SWEEP = Duration.ofSeconds(20);

    final Engine engine;
    final Instance instance;
    final Images images;
    final EngineWatch watch;
    final Sweeper sweeper;

    private final PodNetwork network;
    private final DockerSupport.Allow allow;
    private boolean leavesPods;

    DockerHost(Engine engine, Instance instance, @Nullable String network, DockerSupport.Allow allow) {
        this.engine = engine;
        this.instance = instance;
        this.allow = allow;
        this.network = new PodNetwork(engine, instance, network);
        this.images = new Images(engine);
        this.sweeper = new Sweeper(engine, instance, this::lookAgain);
        this.watch = new EngineWatch(engine, instance, sweeper::sweep);
    }

    @Override
    public CompletableFuture<?> open(Set<String> recorded) {
        log.info("Running pods on the Docker engine at {}, with the label {}", engine.address, instance.selector());
        recorded.forEach(sweeper::keep);
        watch.start();
        return watch.firstLook;
    }

    @Override
    public Optional<String> trouble() {
        return watch.trouble();
    }

    @Override
    public Optional<Fault> refusal(JsonNode spec) {
        return new DockerSupport(spec, allow).refusal();
    }

    @Override
    public int port(PodTemplate template, Set<Integer> taken) throws IOException {
        return Boolean.TRUE.equals(template.spec().get("hostNetwork")) ? FreePorts.next(taken) : template.port();
    }

    @Override
    public Sandbox sandbox(PodRecord.Identity pod) {
        sweeper.keep(pod.uid());
        return new DockerSandbox(this, pod.uid(), new Blueprint(pod, instance, network.name));
    }

    @Override
    public Duration logsKept() {
        return Duration.ZERO;
    }

    @Override
    public boolean hasEnded(Placement activator) {
        return switch (activator.kind()) {
            case PROCESS -> ProcessId.hasEnded(activator);
            case POD -> false;
            case CONTAINER ->
                engine.ask(() -> engine.inspect(activator.name()))
                        .filter(Engine::isRunning)
                        .map(container -> Instant.parse(container.getState().getStartedAt())
                                .isAfter(activator.startedAt()))
                        .orElse(true);
        };
    }

    /** While an activator's container runs, only the gateway is being replaced, and the pods still take requests. */
    @Override
    public boolean keepsPods() {
        try {
            leavesPods = !watch.firstLook.isDone()
                    || !engine.ask(() -> engine.api
                                    .listContainersCmd()
                                    .withLabelFilter(List.of(instance.activators()))
                                    .exec())
                            .isEmpty();
        } catch (RuntimeUnreachable e) {
            leavesPods = true;
        }
        return leavesPods;
    }

    @Override
    public void close() {
        try {
            if (leavesPods) {
                log.info("Leaving the pods to the next gateway");
            } else {
                leaveNothing();
            }
        } catch (RuntimeUnreachable e) {
            log.warn("Left containers with the label {} to the next gateway. {}", instance.selector(), e.getReason());
        } finally {
            watch.stop();
            engine.close();
        }
    }

    /** Makes what every pod needs, where it is missing. Returns the host's address on the pods' network. */
    synchronized String prepare() {
        PauseImage.ensureOn(engine);
        return network.ensure();
    }

    private void lookAgain() {
        watch.lookAgain();
    }

    private void leaveNothing() {
        Instant limit = Instant.now().plus(LAST_SWEEP);
        while (!engine.ask(() -> sweeper.sweep(watch.list())) && Instant.now().isBefore(limit)) {
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        engine.ask(network::removeIfOwn);
    }
}
