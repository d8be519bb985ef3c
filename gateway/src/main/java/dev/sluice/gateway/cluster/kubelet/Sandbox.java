package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.gateway.cluster.LogPage;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the containers of one pod share on a host. No call blocks but {@link #log}. */
public interface Sandbox {
    /** Where a pod is reached, and where it reaches its host. */
    record Network(String podIp, String hostIp) {}

    /**
     * Makes the sandbox, or fails with a {@link StartFailure}. Is done at once if the sandbox may hold containers.
     *
     * @param recorded what an earlier gateway got from this call
     */
    CompletableFuture<Network> open(@Nullable Network recorded);

    /** Completes if the open sandbox is destroyed from outside, and its address with it. */
    CompletableFuture<?> loss();

    /**
     * Starts a container, or fails with a {@link StartFailure}.
     *
     * @param attempt 1 for its first start
     */
    CompletableFuture<Run> start(ContainerSpec container, Environment environment, int attempt);

    /** Takes over what an earlier gateway started, unless nothing can be learnt of it any more. */
    Optional<Run> adopt(ContainerSpec container, Environment environment, Run.Id id);

    /** The end of a container's log, or what follows a position in it, as of its latest attempt. */
    LogPage log(String container, int attempt, int lines, String after);

    /** The pod has ended. */
    void close();
}
