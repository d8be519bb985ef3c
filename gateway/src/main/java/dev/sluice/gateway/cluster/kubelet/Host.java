package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** What runs the containers of a {@link Kubelet}: this machine's kernel, or a Docker engine. */
public interface Host {
    /**
     * Completes once the host knows what is running.
     *
     * @param recorded the uids of the pods that an earlier gateway left
     */
    CompletableFuture<?> open(Set<String> recorded);

    /** Why the host can't be relied on just now, if it can't. */
    Optional<String> trouble();

    /** Why it will never run this pod spec, if it won't. */
    Optional<Fault> refusal(JsonNode spec);

    /** The port on which a new pod is to serve, given those of the other pods. */
    int port(PodTemplate template, Set<Integer> taken) throws IOException;

    Sandbox sandbox(PodRecord.Identity pod);

    /** How long an ended pod's logs can be read. */
    Duration logsKept();

    /** True only if that is known. May block. */
    boolean hasEnded(Placement activator);

    /** Whether a gateway that stops now should leave its pods to the next one. May block. */
    boolean keepsPods();

    void close();
}
