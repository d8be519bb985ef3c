package dev.sluice.rollout.manifest;

import java.util.Map;

/** The labels and annotations that mean something. */
public final class Keys {
    public static final String API_VERSION = "serving.knative.dev/v1";

    public static final String SERVING = "serving.knative.dev/";
    public static final String AUTOSCALING = "autoscaling.knative.dev/";
    public static final String NETWORKING = "networking.knative.dev/";
    public static final String SLUICE = "sluice.dev/";

    public static final String CREATOR = SERVING + "creator";
    public static final String LAST_MODIFIER = SERVING + "lastModifier";
    public static final String PROGRESS_DEADLINE = SERVING + "progress-deadline";
    public static final String NO_GC = SERVING + "no-gc";
    public static final String VISIBILITY = NETWORKING + "visibility";
    public static final String TAKE_OVER = SLUICE + "take-over";
    public static final String STANDBY = SLUICE + "standby";
    public static final String CLUSTER_LOCAL = "cluster-local";

    private Keys() {}

    public static boolean takesOver(Map<String, String> annotations) {
        return "true".equals(annotations.get(TAKE_OVER));
    }
}
