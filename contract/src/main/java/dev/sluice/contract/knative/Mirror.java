package dev.sluice.contract.knative;

import dev.sluice.contract.ServiceId;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that the cluster is to show of a service that a Kubernetes object manages.
 *
 * @param status a Knative Service's
 * @param events the most recent, oldest first
 */
public record Mirror(
        ServiceId service, Manager manager, Map<String, Object> status, List<Shown> revisions, List<Happening> events) {
    public static final String FEED = "/internal/mirrors";

    /** A revision in Knative's shape. */
    public record Shown(String name, String uid, ObjectOrder.Written written, Map<String, Object> status) {}

    /** An event of the service. */
    public record Happening(
            long sequence,
            Instant time,
            String type,
            String reason,
            String message,
            @Nullable String actor) {}
}
