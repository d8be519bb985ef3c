package dev.sluice.contract.pod;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.PodTemplate;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the autoscaler asks of the gateway for one revision. An order can be repeated, and never stops a pod.
 *
 * @param drainLimit how long a pod that is deleted from outside may need to finish its requests
 * @param replicas how many pods are wanted in all, for disruption budgets
 * @param start the names of pods that should run. A missing one is created, a parked one woken, any other left as it is
 * @param park the name of a pod to create parked, in an order that starts none. A runtime that can't, ignores it
 * @param awaited requests are waiting, so unready pods deserve eager probes
 * @param hpa set for a revision of the HPA class, whose count then takes the place of {@code replicas}
 */
public record PodSetOrder(
        RevisionId revision,
        PodTemplate template,
        Duration drainLimit,
        int replicas,
        List<String> start,
        @Nullable String park,
        boolean awaited,
        @Nullable Hpa hpa) {
    /** {@code POST} answers with a {@link Receipt}, or with 503 if the runtime can't be reached. */
    public static final String PATH = "/internal/pod-sets";

    /**
     * What came of an order.
     *
     * @param started the pods of the order that are now as it asks
     * @param refusal why the others can't be created
     */
    public record Receipt(
            List<String> started,
            @Nullable Fault refusal,
            @Nullable Unwakeable unwakeable) {
        public Receipt(List<String> started, @Nullable Fault refusal) {
            this(started, refusal, null);
        }
    }

    /** Parked pods of the order that the cluster won't let start, and its words. */
    public record Unwakeable(List<String> pods, String message) {}
}
