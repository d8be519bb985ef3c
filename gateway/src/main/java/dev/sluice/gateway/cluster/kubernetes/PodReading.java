package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.ProbeReader;
import dev.sluice.gateway.cluster.probe.Sighting;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerPort;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Turns a Kubernetes pod into what Sluice knows of pods. Pure: no calls and no clock. */
final class PodReading {
    private PodReading() {}

    /**
     * Empty for a pod that only looks like one of Sluice's.
     *
     * @param before the last reading of the same pod
     */
    static Optional<Sighting> of(Pod pod, boolean nodeLost, @Nullable Sighting before, Instant now) {
        return Marks.revisionOf(pod)
                .filter(revision -> Marks.annotation(pod, Marks.PORT).matches("\\d{1,5}"))
                .map(revision -> read(revision, pod, nodeLost, before, now));
    }

    static boolean hasFinished(Pod pod) {
        return Set.of("Failed", "Succeeded")
                .contains(requireNonNullElse(pod.getStatus().getPhase(), ""));
    }

    static Stream<ContainerStatus> statuses(Pod pod) {
        return Stream.concat(
                pod.getStatus().getInitContainerStatuses().stream(), pod.getStatus().getContainerStatuses().stream());
    }

    /** The containers that run for as long as the pod does. */
    static Stream<Container> lasting(Pod pod) {
        return Stream.concat(
                pod.getSpec().getInitContainers().stream().filter(init -> "Always".equals(init.getRestartPolicy())),
                pod.getSpec().getContainers().stream());
    }

    static Stream<Container> containers(Pod pod) {
        return Stream.concat(pod.getSpec().getInitContainers().stream(), pod.getSpec().getContainers().stream());
    }

    private static Sighting read(
            RevisionId revision, Pod pod, boolean nodeLost, @Nullable Sighting before, Instant now) {
        Deletion deletion = Deletion.of(pod).orElse(null);
        boolean lost = nodeLost || hasFinished(pod);
        boolean serving = !lost && (deletion == null || deletion.isHeld(now));
        List<Sighting.Container> containers =
                serving ? lasting(pod).map(spec -> container(pod, spec, now)).toList() : List.of();
        boolean gatesOpen =
                pod.getSpec().getReadinessGates().stream().allMatch(gate -> isTrue(pod, gate.getConditionType()));
        boolean ready = serving
                && gatesOpen
                && containers.stream().allMatch(Sighting.Container::ready)
                && (deletion != null || isTrue(pod, "Ready"));
        int restarts = statuses(pod)
                .mapToInt(status -> requireNonNullElse(status.getRestartCount(), 0))
                .sum();
        String ip = pod.getStatus().getPodIP();
        String caveat = Marks.annotation(pod, Marks.CAVEAT);
        var seen = new dev.sluice.contract.pod.Pod(
                revision,
                pod.getMetadata().getName(),
                pod.getMetadata().getUid(),
                Instant.parse(pod.getMetadata().getCreationTimestamp()),
                ip == null ? null : new Address(ip, portForRequests(pod)),
                ready,
                restarts,
                deletion == null ? null : deletion.endsAt(),
                lost,
                ready ? null : fault(pod, restarts, before),
                imageIds(pod),
                caveat.isEmpty() ? null : caveat,
                Parking.fingerprintOf(pod));
        return new Sighting(seen, containers, gatesOpen);
    }

    /**
     * KServe's webhook adds its agent, which logs and batches requests on their way to the app. It would point Knative's
     * sidecar at that agent; with no sidecar it leaves that to whoever routes. No manifest can declare such a port.
     */
    private static int portForRequests(Pod pod) {
        return lasting(pod)
                .filter(container -> container.getName().equals("agent"))
                .flatMap(agent -> agent.getPorts().stream())
                .filter(port -> "agent-port".equals(port.getName()))
                .map(ContainerPort::getContainerPort)
                .findFirst()
                .orElseGet(() -> Integer.parseInt(Marks.annotation(pod, Marks.PORT)));
    }

    /** A container that runs again after a crash has not mended until it is ready; nor is being stopped a crash. */
    private static @Nullable Fault fault(Pod pod, int restarts, @Nullable Sighting before) {
        Fault earlier = before == null ? null : before.pod().fault();
        if (Deletion.of(pod).isPresent()) {
            return earlier;
        }
        Fault found =
                PodFaults.of(pod, before == null || restarts > before.pod().restarts());
        return found == null && earlier != null && earlier.kind() == Fault.Kind.CRASH ? earlier : found;
    }

    private static Sighting.Container container(Pod pod, Container spec, Instant now) {
        ContainerStatus status = statusOf(pod, spec).orElseGet(ContainerStatus::new);
        Probe readiness = readiness(pod, spec);
        return new Sighting.Container(
                spec.getName(),
                // Kubernetes cuts times down to whole seconds.
                Optional.ofNullable(status.getState())
                        .map(ContainerState::getRunning)
                        .map(running -> running.getStartedAt())
                        .map(start -> Instant.parse(start).plusSeconds(1))
                        .orElse(mayRunUnreported(pod, status, readiness) ? now : null),
                spec.getStartupProbe() != null && !Boolean.TRUE.equals(status.getStarted()),
                Boolean.TRUE.equals(status.getReady()),
                readiness);
    }

    /**
     * A woken container runs up to a second before its kubelet says so, and its probe can tell. An initial delay counts
     * from the real start, though, which only the kubelet knows.
     */
    private static boolean mayRunUnreported(Pod pod, ContainerStatus status, @Nullable Probe readiness) {
        return status.getContainerID() == null
                && readiness != null
                && readiness.initialDelay().isZero()
                && Parking.wokeAllAtOnce(pod)
                && PodFaults.of(pod, true) == null;
    }

    private static @Nullable Probe readiness(Pod pod, Container spec) {
        if (spec.getReadinessProbe() == null) {
            return null;
        }
        ObjectNode probe = JsonMapper.shared().valueToTree(spec.getReadinessProbe());
        if (List.of(Marks.annotation(pod, Marks.AS_SOON_AS_POSSIBLE).split(",")).contains(spec.getName())) {
            probe.remove("periodSeconds");
        }
        return new ProbeReader(port -> portOf(spec, port)).readiness(probe);
    }

    /** A name that the container lacks gives port 0, which fails the probe as it does the kubelet's. */
    private static int portOf(Container spec, String port) {
        return port.matches("\\d{1,5}")
                ? Integer.parseInt(port)
                : spec.getPorts().stream()
                        .filter(declared -> port.equals(declared.getName()))
                        .map(ContainerPort::getContainerPort)
                        .findFirst()
                        .orElse(0);
    }

    private static Map<String, String> imageIds(Pod pod) {
        Map<String, String> ids = new HashMap<>();
        containers(pod)
                .filter(spec -> !spec.getImage().contains("@"))
                .forEach(spec -> statusOf(pod, spec)
                        .filter(status -> status.getContainerID() != null)
                        .map(status -> requireNonNullElse(status.getImageID(), ""))
                        .ifPresent(
                                id -> ids.put(spec.getName(), id.contains("@") ? id.replaceFirst("^.*://", "") : "")));
        return ids;
    }

    private static Optional<ContainerStatus> statusOf(Pod pod, Container spec) {
        return statuses(pod)
                .filter(status -> status.getName().equals(spec.getName()))
                .findFirst();
    }

    private static boolean isTrue(Pod pod, String condition) {
        return pod.getStatus().getConditions().stream()
                .anyMatch(each -> condition.equals(each.getType()) && "True".equals(each.getStatus()));
    }
}
