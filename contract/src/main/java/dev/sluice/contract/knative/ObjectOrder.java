package dev.sluice.contract.knative;

import dev.sluice.contract.ServiceId;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Asks the rollout service to review or apply a Kubernetes object. The answer is a {@link Ruling}.
 *
 * @param object a Service or a Configuration; for a review also a Route
 * @param route the Route that leads to a Configuration
 */
public record ObjectOrder(
        ServiceId service,
        Manager manager,
        String actor,
        Written object,
        @Nullable Written route,
        @Nullable Past past) {
    public static final String REVIEW = "/internal/objects/review";
    public static final String REVIEW_ROUTE = "/internal/objects/review-route";
    public static final String APPLY = "/internal/objects/apply";

    /** What a user writes in an object. */
    public record Written(Map<String, String> labels, Map<String, String> annotations, Map<String, Object> spec) {}

    /** Says that the object of this uid was deleted. */
    public record Deletion(ServiceId service, String uid) {
        public static final String PATH = "/internal/objects/delete";
    }
}
