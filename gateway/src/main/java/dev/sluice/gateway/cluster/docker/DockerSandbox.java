package dev.sluice.gateway.cluster.docker;

import static java.util.Objects.requireNonNull;

import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.exception.NotModifiedException;
import com.github.dockerjava.api.model.ContainerNetwork;
import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.kubelet.ContainerSpec;
import dev.sluice.gateway.cluster.kubelet.Environment;
import dev.sluice.gateway.cluster.kubelet.Run;
import dev.sluice.gateway.cluster.kubelet.Sandbox;
import dev.sluice.gateway.cluster.kubelet.StartFailure;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A pod on Docker: a pause container that holds the address and the volumes, and one container for each start of each
 * of the pod's own. Without the first, a crash would free an address that activators still send requests to.
 */
final class DockerSandbox implements Sandbox {
    private final DockerHost host;
    private final Engine engine;
    private final String uid;
    private final Blueprint blueprint;
    private boolean goneBeforeAdoption;
    private volatile boolean closed;

    DockerSandbox(DockerHost host, String uid, Blueprint blueprint) {
        this.host = host;
        this.engine = host.engine;
        this.uid = uid;
        this.blueprint = blueprint;
    }

    @Override
    public CompletableFuture<Network> open(@Nullable Network recorded) {
        if (recorded != null) {
            goneBeforeAdoption = !host.watch.sawRunning(blueprint.pauseName());
            return CompletableFuture.completedFuture(recorded);
        }
        return engine.insist(this::isOpen, this::startPause).exceptionally(failure -> {
            throw new StartFailure("pause", "FailedCreatePodSandBox", Engine.explain(failure));
        });
    }

    @Override
    public CompletableFuture<?> loss() {
        return goneBeforeAdoption ? CompletableFuture.completedFuture(uid) : host.watch.endOf(blueprint.pauseName());
    }

    @Override
    public CompletableFuture<Run> start(ContainerSpec container, Environment environment, int attempt) {
        return host.images
                .ensure(container.text("image"), container.text("imagePullPolicy"), this::isOpen)
                .thenCompose(image -> engine.insist(this::isOpen, () -> start(container, environment, attempt, image)));
    }

    @Override
    public Optional<Run> adopt(ContainerSpec container, Environment environment, Run.Id id) {
        return Optional.of(new DockerRun(engine, id, null, host.watch.endOf(id.name())));
    }

    @Override
    public LogPage log(String container, int attempt, int lines, String after) {
        return engine.ask(() -> DockerLog.read(engine, blueprint.nameOf(container, attempt), lines, after));
    }

    @Override
    public void close() {
        closed = true;
        host.sweeper.release(uid);
        host.watch.lookAgain();
    }

    private boolean isOpen() {
        return !closed;
    }

    private Network startPause() {
        String hostIp = host.prepare();
        InspectContainerResponse pause = ensureStarted(blueprint.pause(engine.api));
        String podIp = pause.getNetworkSettings().getNetworks().values().stream()
                .map(ContainerNetwork::getIpAddress)
                .filter(address -> address != null && !address.isEmpty())
                .findFirst()
                .orElse(hostIp);
        return new Network(podIp, hostIp);
    }

    private Run start(ContainerSpec container, Environment environment, int attempt, InspectImageResponse image) {
        try {
            // The attempt before this one stays, for its log is read until this one is recorded.
            if (attempt > 2) {
                engine.remove(blueprint.nameOf(container.name(), attempt - 2));
            }
            CreateContainerCmd wanted = blueprint.container(engine.api, container, environment, attempt, image);
            Instant startedAt = Instant.parse(ensureStarted(wanted).getState().getStartedAt());
            var id = new Run.Id(blueprint.nameOf(container.name(), attempt), startedAt);
            return new DockerRun(engine, id, Images.idOf(container.text("image"), image), host.watch.endOf(id.name()));
        } catch (DockerException e) {
            throw new StartFailure(container.name(), "StartError", Engine.explain(e));
        }
    }

    /** A name is used once, so a call that is repeated, even by the next gateway, finds what the first one did. */
    private InspectContainerResponse ensureStarted(CreateContainerCmd container) {
        String name = requireNonNull(container.getName());
        Optional<InspectContainerResponse> earlier = engine.inspect(name);
        if (earlier.isEmpty()) {
            container.exec();
        }
        if (earlier.isEmpty() || "created".equals(earlier.get().getState().getStatus())) {
            try {
                engine.api.startContainerCmd(name).exec();
            } catch (NotModifiedException startedByTheFirstCall) {
                // It runs.
            }
        }
        return engine.api.inspectContainerCmd(name).exec();
    }
}
