package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Shape;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.util.List;
import java.util.Map;

/** The fields of a Knative Service. Those of type {@code Void} are what a cluster adds: accepted, and left out. */
record ServiceShape(String apiVersion, String kind, Metadata metadata, Spec spec, Void status) {
    record Metadata(
            String name,
            String generateName,
            String namespace,
            Map<String, String> labels,
            Map<String, String> annotations,
            String resourceVersion,
            Void uid,
            Void generation,
            Void creationTimestamp,
            Void deletionTimestamp,
            Void deletionGracePeriodSeconds,
            Void selfLink,
            Void managedFields,
            Void ownerReferences,
            Void finalizers) {}

    record Spec(RevisionTemplate template, List<TrafficTarget> traffic) {}

    record RevisionTemplate(Metadata metadata, RevisionSpec spec) {}

    record RevisionSpec(
            Integer containerConcurrency,
            Integer timeoutSeconds,
            Integer responseStartTimeoutSeconds,
            Integer idleTimeoutSeconds,
            @Shape.Inline PodSpec pod) {}

    record TrafficTarget(
            String tag,
            String revisionName,
            Boolean latestRevision,
            Integer percent,
            String configurationName,
            String url) {}
}
