package dev.sluice.contract.capacity;

import dev.sluice.contract.ServiceId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the autoscaler tells the rollout service about one service.
 *
 * @param routedVersion the newest plan version whose splits every activator that is heard from has applied; 0 if
 *     there is none, or no activator
 * @param revisions those of the plan, and others while they still have pods
 * @param observation set while the plan has a walk
 */
public record ServiceCapacity(
        ServiceId service,
        long routedVersion,
        List<RevisionCapacity> revisions,
        @Nullable Observation observation) {
    public static final String FEED = "/internal/feeds/capacity";
}
