package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.ExitFault;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads from an unready pod's status why it is not ready, if that is more than a start under way. */
final class PodFaults {
    private static final Set<String> PULL = Set.of(
            "ErrImagePull",
            "ImagePullBackOff",
            "ErrImageNeverPull",
            "InvalidImageName",
            "ImageInspectError",
            "RegistryUnavailable",
            "SignatureValidationFailed");
    private static final Set<String> CONFIG = Set.of(
            "CreateContainerConfigError",
            "CreateContainerError",
            "RunContainerError",
            "StartError",
            "ContainerCannotRun");

    /** How containerd and CRI-O report a registry's 404, deep inside a long message. */
    private static final Pattern NO_SUCH_IMAGE = Pattern.compile("failed to resolve .*: not found|manifest unknown");

    private PodFaults() {}

    /** @param exitIsNews the pod is not known to have been ready since a container of it last exited */
    static @Nullable Fault of(Pod pod, boolean exitIsNews) {
        return unschedulable(pod)
                .or(() -> PodReading.statuses(pod)
                        .filter(status -> !Boolean.TRUE.equals(status.getReady()))
                        .flatMap(status -> ofContainer(pod, status, exitIsNews).stream())
                        .findFirst())
                .orElse(null);
    }

    private static Optional<Fault> unschedulable(Pod pod) {
        var status = pod.getStatus();
        if ("Failed".equals(status.getPhase())
                && PodReading.statuses(pod).allMatch(container -> container.getContainerID() == null)) {
            // The kubelet turned it away, as with OutOfcpu.
            return Optional.of(fault(Fault.Kind.UNSCHEDULABLE, status.getReason(), status.getMessage()));
        }
        return status.getConditions().stream()
                .filter(condition ->
                        "PodScheduled".equals(condition.getType()) && "Unschedulable".equals(condition.getReason()))
                .findFirst()
                .map(condition -> fault(Fault.Kind.UNSCHEDULABLE, condition.getReason(), condition.getMessage()));
    }

    private static Optional<Fault> ofContainer(Pod pod, ContainerStatus status, boolean exitIsNews) {
        if (status.getState() == null || "Failed".equals(pod.getStatus().getPhase())) {
            // An eviction is not the app's fault.
            return Optional.empty();
        }
        ContainerStateWaiting waiting = status.getState().getWaiting();
        String reason = waiting == null ? "" : requireNonNullElse(waiting.getReason(), "");
        if (waiting != null && PULL.contains(reason) && !Parking.explains(waiting)) {
            String why = requireNonNullElse(waiting.getMessage(), reason);
            String gist = NO_SUCH_IMAGE.matcher(why).find() ? "The registry has no such image (404). " : "";
            return Optional.of(new Fault(Fault.Kind.PULL, reason, gist + why));
        }
        if (waiting != null && CONFIG.contains(reason)) {
            return Optional.of(
                    ExitFault.unstartable(status.getName(), reason, requireNonNullElse(waiting.getMessage(), reason)));
        }
        ContainerStateTerminated exit = status.getState().getTerminated();
        if (exit == null && (exitIsNews || waiting != null) && status.getLastState() != null) {
            exit = status.getLastState().getTerminated();
        }
        return Optional.ofNullable(exit)
                .filter(ended -> ended.getExitCode() != 0 || !runsOnce(pod, status.getName()))
                .map(ended -> ofExit(status.getName(), ended));
    }

    private static boolean runsOnce(Pod pod, String container) {
        return PodReading.lasting(pod).noneMatch(lasting -> lasting.getName().equals(container));
    }

    private static Fault ofExit(String container, ContainerStateTerminated exit) {
        String reason = requireNonNullElse(exit.getReason(), "");
        String message = requireNonNullElse(exit.getMessage(), "");
        if (CONFIG.contains(reason)) {
            return ExitFault.unstartable(container, reason, message);
        }
        boolean byItself = reason.equals("Error") || reason.equals("Completed");
        return ExitFault.crashed(container, exit.getExitCode(), byItself ? "" : reason, message);
    }

    private static Fault fault(Fault.Kind kind, @Nullable String reason, @Nullable String message) {
        String word = requireNonNullElse(reason, "Failed");
        return new Fault(kind, word, requireNonNullElse(message, word));
    }
}
