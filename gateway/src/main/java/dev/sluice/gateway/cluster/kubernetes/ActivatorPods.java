package dev.sluice.gateway.cluster.kubernetes;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/** Reads from an activator's pod whether the process that started at a given time is over. */
final class ActivatorPods {
    /** The pod's creation is timed by another machine's clock. */
    private static final int SKEW_SECONDS = 5;

    private ActivatorPods() {}

    static boolean hasEnded(Pod pod, Instant startedAt) {
        boolean madeAgain =
                Instant.parse(pod.getMetadata().getCreationTimestamp()).isAfter(startedAt.plusSeconds(SKEW_SECONDS));
        return madeAgain
                || PodReading.hasFinished(pod)
                || PodReading.statuses(pod)
                        .filter(status -> status.getName().equals(containerOf(pod)))
                        .anyMatch(status -> exitedAfter(status, startedAt));
    }

    /** A mesh may have put a container of its own first. */
    private static String containerOf(Pod pod) {
        var containers = pod.getSpec().getContainers();
        return containers.stream().anyMatch(container -> container.getName().equals("activator"))
                ? "activator"
                : containers.get(0).getName();
    }

    private static boolean exitedAfter(ContainerStatus status, Instant startedAt) {
        return Stream.of(status.getState(), status.getLastState())
                .filter(Objects::nonNull)
                .map(ContainerState::getTerminated)
                .filter(exit -> exit != null && exit.getFinishedAt() != null)
                .anyMatch(exit -> Instant.parse(exit.getFinishedAt()).isAfter(startedAt));
    }
}
