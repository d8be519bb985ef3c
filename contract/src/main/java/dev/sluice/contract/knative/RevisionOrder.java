package dev.sluice.contract.knative;

import dev.sluice.contract.ServiceId;
import java.util.Map;
import java.util.TreeMap;

/**
 * What a user did to a Revision object. The answer is a {@link Ruling}.
 *
 * @param annotations all of its {@link #isLive live} ones
 */
public record RevisionOrder(ServiceId service, String revision, Map<String, String> annotations) {
    public static final String REVIEW = "/internal/objects/revisions/review";
    public static final String TUNE = "/internal/objects/revisions/tune";
    public static final String REMOVE = "/internal/objects/revisions/remove";

    /** Whether an edit of this annotation takes effect on a revision that exists. */
    public static boolean isLive(String key) {
        return key.startsWith("autoscaling.knative.dev/") || key.equals("serving.knative.dev/no-gc");
    }

    public static Map<String, String> live(Map<String, String> annotations) {
        Map<String, String> live = new TreeMap<>(annotations);
        live.keySet().removeIf(key -> !isLive(key));
        return live;
    }
}
