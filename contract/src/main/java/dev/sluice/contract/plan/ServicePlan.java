package dev.sluice.contract.plan;

import dev.sluice.contract.ServiceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the rollout service asks of the autoscaler for one service.
 *
 * @param version rises with every change to this plan, also across restarts and when the service is made again
 * @param editedAt when a user last changed the service. Unlike the version, it gives away a plan from an old backup
 * @param revisions every revision that may have pods. The pods of the service's other revisions drain and stop
 * @param retiredAt by uid, when the last few of those others left the plan
 * @param splits the service's own hosts, then one split per tag. They name only revisions of this plan
 * @param walk set while traffic moves between revisions
 */
public record ServicePlan(
        ServiceId service,
        long version,
        @Nullable Instant editedAt,
        List<RevisionPlan> revisions,
        @Nullable Map<String, Instant> retiredAt,
        List<Split> splits,
        @Nullable Walk walk) {
    public static final String FEED = "/internal/feeds/plans";
}
