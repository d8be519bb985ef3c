package dev.sluice.contract.capacity;

import dev.sluice.contract.ServiceId;
import java.util.List;

/**
 * What the autoscaler tells the rollout service about one service.
 *
 * @param routedVersion the newest plan version whose splits every activator that is heard from has applied; 0 if
 *     there is none, or no activator
 * @param revisions those of the plan, and others while they still have pods
 */
public record ServiceCapacity(ServiceId service, long routedVersion, List<RevisionCapacity> revisions) {
    public static final String FEED = "/internal/feeds/capacity";
}
