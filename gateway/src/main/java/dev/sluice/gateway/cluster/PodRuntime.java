package dev.sluice.gateway.cluster;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.PodSetOrder;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Something that runs pods, and tells a {@link PodBoard} what it sees of them. Every call may block, and throws {@link
 * RuntimeUnreachable} where it can't know the outcome.
 */
public interface PodRuntime extends AutoCloseable {
    /** How long the app of a drained pod has between SIGTERM and SIGKILL. */
    Duration STOP_GRACE = Duration.ofSeconds(5);

    /** The most of a log that one call returns. */
    int LOG_BYTES = 1 << 20;

    /** Begins to report pods, and opens the board once it has reported all that exist. */
    void start();

    /** Why the board may be behind, if it may be. */
    Optional<String> trouble();

    /** Whether it can give a revision a HorizontalPodAutoscaler. */
    default boolean hasHpas() {
        return false;
    }

    PodSetOrder.Receipt order(PodSetOrder order);

    /** Stops a pod that has drained. Does nothing if no pod has this name and uid. */
    void stop(String namespace, String name, String uid);

    /** True only if that is known. */
    boolean hasEnded(Placement placement);

    /**
     * The end of a container's log, or what follows a position in it, if the service has such a pod.
     *
     * @param container null for the one that takes requests
     * @param after an earlier page's position; empty for the last {@code tailLines}
     * @throws NoSuchContainer if the pod has none of that name
     */
    Optional<LogPage> logs(ServiceId service, String pod, @Nullable String container, int tailLines, String after);

    @Override
    void close();
}
