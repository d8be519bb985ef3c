package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.demand.PodModel;
import dev.sluice.autoscaler.pods.Roster;
import dev.sluice.autoscaler.pods.Trouble;
import dev.sluice.autoscaler.scale.Scaler;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a restart must not forget of one revision. It is stored as JSON.
 *
 * @param scaler null for a revision that has not been in a plan
 * @param editedAt the last edit of its service under which it was planned
 */
public record RevisionMemory(
        Instant plannedAt,
        Duration drainLimit,
        Scaler.@Nullable Memory scaler,
        PodModel.Memory model,
        Trouble.Memory trouble,
        Roster.Memory pods,
        Map<String, String> imageIds,
        @Nullable SlotOwner slots,
        @Nullable String caveat,
        @Nullable Instant editedAt) {}
