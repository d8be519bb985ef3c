package dev.sluice.contract.pod;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The HorizontalPodAutoscaler that a revision should have. It counts, and neither starts nor stops a pod.
 *
 * @param minPods the highest of the revision's floors. An HPA that is content keeps the count that it has, so it must
 *     know of every pod that a floor adds, or those would all go with the floor, however busy they are
 * @param scaleDownDelay for how long its highest recommendation stands
 */
public record Hpa(Scaling.Metric metric, int target, int minPods, int maxPods, Duration scaleDownDelay) {

    /**
     * What an HPA asks for. Its key in the feed is the revision's {@code namespace/name}. A revision that is missing
     * there has not been counted, which is no reason to remove a pod.
     *
     * @param trouble why it is not scaling, if it isn't
     */
    public record Count(
            RevisionId revision, int pods, @Nullable String trouble) {
        public static final String FEED = "/internal/feeds/hpa-counts";
    }
}
