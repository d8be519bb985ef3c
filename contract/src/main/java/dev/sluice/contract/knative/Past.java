package dev.sluice.contract.knative;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the cluster remembers of a service and the rollout service doesn't: Knative ran it, or the database was lost.
 *
 * @param current the status was written for the spec as it is now
 */
public record Past(
        List<Kept> revisions, boolean current, String latestCreated, String latestReady, List<Routed> traffic) {

    /**
     * A Revision object.
     *
     * @param images by container, with their digests
     */
    public record Kept(
            String name,
            String uid,
            long generation,
            Instant createdAt,
            String creator,
            ObjectOrder.Written template,
            boolean ready,
            Map<String, String> images) {}

    /** An entry of {@code status.traffic}. */
    public record Routed(@Nullable String tag, String revisionName, boolean latestRevision, int percent) {}
}
