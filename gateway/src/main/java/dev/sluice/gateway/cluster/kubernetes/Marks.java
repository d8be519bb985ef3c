package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.util.Map;
import java.util.Optional;

/** The labels and annotations from which any gateway can tell all it needs of a pod, with no state of its own. */
final class Marks {
    /** Tells Sluice's pods from those of a Knative in the same cluster. */
    static final String MANAGED = "sluice.dev/managed";

    static final String SERVICE = "serving.knative.dev/service";
    static final String REVISION = "serving.knative.dev/revision";
    static final String REVISION_UID = "serving.knative.dev/revisionUID";

    static final String SERVING_CONTAINER = "sluice.dev/serving-container";
    static final String PORT = "sluice.dev/port";
    static final String CAVEAT = "sluice.dev/caveat";

    /** The containers whose readiness probe was given no period. */
    static final String AS_SOON_AS_POSSIBLE = "sluice.dev/ready-as-soon-as-possible";

    /** A label for as long as the pod is parked, with its template's fingerprint. */
    static final String PARKED = "sluice.dev/parked";

    /** On a pod that was parked: the containers that have been let start. */
    static final String WOKEN = "sluice.dev/woken";

    /** On a Service: {@link Alias#since}, in milliseconds. */
    static final String SINCE = "sluice.dev/since";

    /** On a Service: the keys that came from its {@link Look}, with commas, so that they can go again. */
    static final String COPIED_LABELS = "sluice.dev/copied-labels";

    static final String COPIED_ANNOTATIONS = "sluice.dev/copied-annotations";

    private Marks() {}

    static Map<String, String> labels(RevisionId revision) {
        return Map.of(
                MANAGED, "true",
                SERVICE, revision.service().name(),
                REVISION, revision.name(),
                REVISION_UID, revision.uid());
    }

    /** Empty for an object that is not Sluice's. */
    static Optional<RevisionId> revisionOf(HasMetadata object) {
        Map<String, String> labels = object.getMetadata().getLabels();
        String service = labels.get(SERVICE);
        String name = labels.get(REVISION);
        String uid = labels.get(REVISION_UID);
        return !labels.containsKey(MANAGED) || service == null || name == null || uid == null
                ? Optional.empty()
                : Optional.of(new RevisionId(new ServiceId(object.getMetadata().getNamespace(), service), name, uid));
    }

    static String annotation(HasMetadata object, String key) {
        return object.getMetadata().getAnnotations().getOrDefault(key, "");
    }
}
