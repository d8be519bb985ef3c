package dev.sluice.gateway.cluster.probe;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Pod;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pod as its kubelet last reported it, with what it takes to probe ahead of that kubelet.
 *
 * @param containers those that run for as long as the pod does; none once the pod has been stopped
 * @param gatesOpen every readiness gate is true
 */
@Decision
public record Sighting(Pod pod, List<Container> containers, boolean gatesOpen) {

    /**
     * One container.
     *
     * @param startedBy no earlier than its real start; null unless it is running, or a passed probe would prove that
     * @param startupPending it has a startup probe that has not passed yet
     */
    public record Container(
            String name,
            @Nullable Instant startedBy,
            boolean startupPending,
            boolean ready,
            @Nullable Probe readiness) {}

    boolean isRunning() {
        return !pod.lost()
                && !containers.isEmpty()
                && containers.stream().allMatch(container -> container.startedBy() != null);
    }

    /** Names one life of the pod's containers: what a probe found in one says nothing of the next. */
    String run() {
        return pod.uid() + "/" + pod.restarts();
    }
}
