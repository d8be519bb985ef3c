package dev.sluice.contract.capacity;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Fault;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A revision's pods, counted.
 *
 * @param proven it has reached the larger of its initial and minimum scale once
 * @param imageIds by container, as the first pod to pull that container's tag reported it
 * @param fault why pods that are wanted don't come; kept after the broken pods have gone, until one becomes ready
 * @param caveat a sentence for the status, where its pods lack a safeguard, such as the drain hook
 */
public record RevisionCapacity(
        RevisionId id,
        int wantedPods,
        int readyPods,
        boolean proven,
        Map<String, String> imageIds,
        @Nullable Fault fault,
        @Nullable String caveat) {}
