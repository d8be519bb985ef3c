package dev.sluice.gateway.cluster.process;

import static java.util.stream.Collectors.toMap;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.NoSuchContainer;
import dev.sluice.gateway.cluster.probe.Sighting;
import dev.sluice.gateway.cluster.process.ContainerSpec.Role;
import dev.sluice.gateway.cluster.process.PodRecord.ContainerState;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A pod whose containers are processes: it starts them in order, and sums up their state. */
final class ProcessPod {
    final PodRecord.Identity identity;

    private final List<ProcessContainer> containers;
    private final Consumer<ProcessPod> onChange;
    private @Nullable Instant stoppedAt;

    ProcessPod(PodRecord record, PodFiles files, Machine machine, Consumer<ProcessPod> onChange) {
        this.identity = record.identity();
        this.stoppedAt = record.stoppedAt();
        this.onChange = onChange;
        this.containers = ContainerSpec.of(identity, machine.workingDirectory).stream()
                .map(spec -> new ProcessContainer(
                        spec,
                        record.containers().getOrDefault(spec.name(), ContainerState.NEW),
                        files.log(identity.uid(), spec.name()),
                        machine,
                        this::advance))
                .toList();
    }

    /** Goes on from where the record left off, which for a new pod is the beginning. */
    void resume() {
        containers.forEach(ProcessContainer::adopt);
        if (stoppedAt != null) {
            containers.forEach(ProcessContainer::stop);
        }
        advance();
    }

    void stop() {
        if (stoppedAt == null) {
            stoppedAt = Instant.now();
            // Recorded before any signal, so that no later gateway calls a signalled pod ready.
            onChange.accept(this);
            containers.forEach(ProcessContainer::stop);
            advance();
        }
    }

    boolean hasEnded() {
        return stoppedAt != null && states().stream().allMatch(state -> state.process() == null);
    }

    boolean wasStoppedBefore(Instant time) {
        return stoppedAt != null && stoppedAt.isBefore(time);
    }

    ContainerLog log(@Nullable String container) {
        String name = container == null ? identity.template().servingContainer() : container;
        return containers.stream()
                .filter(each -> each.spec.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new NoSuchContainer(
                        identity.name(),
                        name,
                        containers.stream().map(each -> each.spec.name()).toList()))
                .log;
    }

    void trimLogs() {
        containers.forEach(container -> container.log.trim());
    }

    PodRecord record() {
        return new PodRecord(
                identity,
                stoppedAt,
                hasEnded(),
                containers.stream().collect(toMap(each -> each.spec.name(), ProcessContainer::state)));
    }

    Sighting sighting() {
        List<Sighting.Container> lasting = containers.stream()
                .filter(container -> stoppedAt == null && container.spec.role() != Role.INIT)
                .map(ProcessContainer::sighting)
                .toList();
        var pod = new Pod(
                identity.revision(),
                identity.name(),
                identity.uid(),
                identity.createdAt(),
                new Address(Machine.IP, identity.port()),
                stoppedAt == null && lasting.stream().allMatch(Sighting.Container::ready),
                states().stream()
                        .mapToInt(state -> Math.max(0, state.starts() - 1))
                        .sum(),
                stoppedAt,
                false,
                states().stream()
                        .map(ContainerState::fault)
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null),
                containers.stream()
                        .filter(container -> container.state().starts() > 0)
                        .collect(toMap(container -> container.spec.name(), container -> "")),
                null);
        return new Sighting(pod, lasting, true);
    }

    private void advance() {
        for (ProcessContainer container : containers) {
            container.begin();
            if (container.spec.role() != Role.APP && !container.state().started()) {
                break;
            }
        }
        onChange.accept(this);
    }

    private List<ContainerState> states() {
        return containers.stream().map(ProcessContainer::state).toList();
    }
}
