package dev.sluice.autoscaler.fleet;

import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Split;
import java.util.HashMap;
import java.util.Map;

/** What a plan's revisions need before they take over from pods that the rollout service knows nothing of. */
final class Succession {
    private Succession() {}

    /** By revision name: its share of the pods that serve now. Empty while the plan routes nothing. */
    static Map<String, Integer> podsNeeded(ServicePlan plan, int servingPods) {
        Map<String, Integer> needed = new HashMap<>();
        for (Split.Share share : plan.splits().stream()
                .limit(1)
                .flatMap(split -> split.shares().stream())
                .toList()) {
            needed.put(share.revision(), (int) Math.ceil(servingPods * share.percent() / 100.0));
        }
        for (RevisionPlan revision : plan.revisions()) {
            int most = revision.scaling().maxScale();
            needed.computeIfPresent(revision.id().name(), (name, pods) -> most > 0 ? Math.min(most, pods) : pods);
        }
        return needed;
    }
}
