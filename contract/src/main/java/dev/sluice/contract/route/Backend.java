package dev.sluice.contract.route;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A revision and the pods that take its requests.
 *
 * @param softLimit without a hard limit: how many requests one activator may have in a pod that still wait for their
 *     response to begin. The rest wait in the activator, where a new pod can take them
 * @param slots with a hard limit: who hands out the slots. Null while the revision has no pods to share
 * @param fault why there may be no pods, to tell callers whom Sluice has to turn away
 */
public record Backend(
        RevisionId id,
        RequestRules requests,
        List<Endpoint> pods,
        int softLimit,
        @Nullable SlotOwner slots,
        @Nullable Fault fault) {

    /**
     * A ready pod.
     *
     * @param warming its latency is left out of the outcomes
     */
    public record Endpoint(String pod, Address address, boolean warming) {
        public Endpoint(String pod, Address address) {
            this(pod, address, false);
        }
    }
}
