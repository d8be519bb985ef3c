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
 * @param start the names of pods to create. One that exists already is left as it is
 * @param awaited requests are waiting, so unready pods deserve eager probes
 * @param hpa set for a revision of the HPA class, whose count then takes the place of {@code replicas}
 */
public record PodSetOrder(
        RevisionId revision,
        PodTemplate template,
        Duration drainLimit,
        int replicas,
        List<String> start,
        boolean awaited,
        @Nullable Hpa hpa) {
    /** {@code POST} answers with a {@link Receipt}, or with 503 if the runtime can't be reached. */
    public static final String PATH = "/internal/pod-sets";

    /**
     * What came of an order.
     *
     * @param started the pods of the order that now exist
     * @param refusal why the others don't
     */
    public record Receipt(List<String> started, @Nullable Fault refusal) {}
}
