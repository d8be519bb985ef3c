package dev.sluice.gateway.cluster.kubelet;

import static java.util.stream.Collectors.toMap;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.NoSuchContainer;
import dev.sluice.gateway.cluster.kubelet.ContainerSpec.Role;
import dev.sluice.gateway.cluster.kubelet.PodRecord.ContainerState;
import dev.sluice.gateway.cluster.probe.Prober;
import dev.sluice.gateway.cluster.probe.Sighting;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks after one pod: opens its sandbox, starts its containers in order, and sums up their state. */
final class PodWorker {
    private static final Duration SANDBOX_RETRY = Duration.ofSeconds(5);

    final PodRecord.Identity identity;
    final Sandbox sandbox;

    private final PodRecord recorded;
    private final List<ContainerSpec> specs;
    private final Loop loop;
    private final Prober prober;
    private final Consumer<PodWorker> onChange;
    private List<ContainerWorker> containers = List.of();
    private Sandbox.@Nullable Network network;
    private @Nullable Fault sandboxFault;
    private @Nullable Instant stoppedAt;
    private boolean endIsTold;

    PodWorker(PodRecord recorded, Sandbox sandbox, Loop loop, Prober prober, Consumer<PodWorker> onChange) {
        this.identity = recorded.identity();
        this.recorded = recorded;
        this.stoppedAt = recorded.stoppedAt();
        this.specs = ContainerSpec.of(identity);
        this.sandbox = sandbox;
        this.loop = loop;
        this.prober = prober;
        this.onChange = onChange;
    }

    /** Goes on from where the record left off, which for a new pod is the beginning. */
    void resume() {
        open();
        if (network == null) {
            changed();
        }
    }

    void stop() {
        if (stoppedAt == null) {
            stoppedAt = Instant.now();
            // Recorded before any signal, so that no later gateway calls a signalled pod ready.
            changed();
            containers.forEach(ContainerWorker::stop);
        }
    }

    boolean hasEnded() {
        return stoppedAt != null && states().allMatch(state -> state.run() == null);
    }

    boolean wasStoppedBefore(Instant time) {
        return stoppedAt != null && stoppedAt.isBefore(time);
    }

    /** Reading may block, so it is left to the caller's thread. */
    Supplier<LogPage> log(@Nullable String container, int lines, String after) {
        String name = container == null ? identity.template().servingContainer() : container;
        List<String> names = specs.stream().map(ContainerSpec::name).toList();
        int attempt =
                record().containers().getOrDefault(name, ContainerState.NEW).starts();
        return () -> {
            if (!names.contains(name)) {
                throw new NoSuchContainer(identity.name(), name, names);
            }
            return sandbox.log(name, attempt, lines, after);
        };
    }

    PodRecord record() {
        return new PodRecord(
                identity,
                network,
                stoppedAt,
                hasEnded(),
                containers.stream().collect(toMap(each -> each.spec.name(), ContainerWorker::state)));
    }

    Sighting sighting() {
        List<Sighting.Container> lasting = containers.stream()
                .filter(container -> stoppedAt == null && container.spec.role() != Role.INIT)
                .map(ContainerWorker::sighting)
                .toList();
        var pod = new Pod(
                identity.revision(),
                identity.name(),
                identity.uid(),
                identity.createdAt(),
                network == null ? null : new Address(network.podIp(), identity.port()),
                !lasting.isEmpty() && lasting.stream().allMatch(Sighting.Container::ready),
                states().mapToInt(state -> Math.max(0, state.starts() - 1)).sum(),
                stoppedAt,
                false,
                states().map(ContainerState::fault)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(sandboxFault),
                imageIds(),
                null,
                null);
        return new Sighting(pod, lasting, true);
    }

    private void open() {
        if (!endIsTold) {
            loop.nowOrWhen(sandbox.open(recorded.network()), this::opened, failure -> {
                sandboxFault = StartFailure.faultOf(identity.template().servingContainer(), failure);
                changed();
                loop.after(SANDBOX_RETRY, this::open);
            });
        }
    }

    private void opened(Sandbox.Network opened) {
        if (endIsTold) {
            return;
        }
        network = opened;
        sandboxFault = null;
        containers = specs.stream()
                .map(spec -> new ContainerWorker(
                        spec,
                        recorded.containers().getOrDefault(spec.name(), ContainerState.NEW),
                        new ContainerWorker.Home(identity, sandbox, opened, loop, prober),
                        this::advance))
                .toList();
        containers.forEach(ContainerWorker::adopt);
        if (stoppedAt != null) {
            containers.forEach(ContainerWorker::stop);
        }
        // Another pod may get its address, so it can't be mended. The autoscaler orders a new one.
        loop.nowOrWhen(sandbox.loss(), lost -> stop(), failure -> stop());
        advance();
    }

    private void advance() {
        for (ContainerWorker container : containers) {
            container.begin();
            if (container.spec.role() != Role.APP && !container.state().started()) {
                break;
            }
        }
        changed();
    }

    private void changed() {
        if (!endIsTold) {
            endIsTold = hasEnded();
            onChange.accept(this);
        }
    }

    private Map<String, String> imageIds() {
        Map<String, String> ids = new HashMap<>();
        for (ContainerWorker container : containers) {
            String id = container.state().imageId();
            if (id != null) {
                ids.put(container.spec.name(), id);
            }
        }
        return ids;
    }

    private Stream<ContainerState> states() {
        return containers.stream().map(ContainerWorker::state);
    }
}
