package dev.sluice.simulator;

import dev.sluice.rollout.manifest.Keys;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;

/** A Service's manifest. What is not set has its default. */
public final class Settings {
    private final Map<String, Object> annotations = new TreeMap<>();
    private final Map<String, Object> templateAnnotations = new TreeMap<>();
    private final Map<String, Object> podSpec = new TreeMap<>();
    private final List<Map<String, Object>> traffic = new ArrayList<>();

    public Settings target(double concurrency) {
        return scaling("target", concurrency);
    }

    public Settings requestsPerSecond(double perPod) {
        return scaling("metric", "rps").target(perPod);
    }

    public Settings cpu(int percent) {
        return scaling("class", "hpa.autoscaling.knative.dev").target(percent);
    }

    public Settings hardLimit(int requests) {
        podSpec.put("containerConcurrency", requests);
        return this;
    }

    public Settings timeout(int seconds) {
        podSpec.put("timeoutSeconds", seconds);
        return this;
    }

    public Settings scale(int min, int max) {
        return scaling("min-scale", min).scaling("max-scale", max);
    }

    public Settings initialScale(int pods) {
        return scaling("initial-scale", pods);
    }

    public Settings activationScale(int pods) {
        return scaling("activation-scale", pods);
    }

    public Settings window(int seconds) {
        return scaling("window", seconds + "s");
    }

    public Settings scaleDownDelay(int seconds) {
        return scaling("scale-down-delay", seconds + "s");
    }

    public Settings retention(int seconds) {
        return scaling("scale-to-zero-pod-retention-period", seconds + "s");
    }

    public Settings progressDeadline(int seconds) {
        templateAnnotations.put(Keys.PROGRESS_DEADLINE, seconds + "s");
        return this;
    }

    public Settings standby(int pods) {
        templateAnnotations.put(Keys.STANDBY, pods);
        return this;
    }

    /** A {@code sluice.dev/} annotation of the Service. */
    public Settings rollout(String key, String value) {
        annotations.put(Keys.SLUICE + key, value);
        return this;
    }

    /** Pins this percentage to a revision, and leaves the rest to the latest. */
    public Settings pin(String revision, int percent) {
        traffic.clear();
        traffic.add(Map.of("revisionName", revision, "percent", percent));
        traffic.add(Map.of("latestRevision", true, "percent", 100 - percent));
        return this;
    }

    byte[] manifest(int version) {
        Map<String, Object> spec = new TreeMap<>(podSpec);
        spec.put("containers", List.of(Map.of("image", "dev.local/shop:" + version)));
        var template = Map.of("metadata", Map.of("annotations", templateAnnotations), "spec", spec);
        return JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "apiVersion",
                        Keys.API_VERSION,
                        "kind",
                        "Service",
                        "metadata",
                        Map.of("annotations", annotations),
                        "spec",
                        Map.of("template", template, "traffic", traffic)));
    }

    private Settings scaling(String key, Object value) {
        templateAnnotations.put(Keys.AUTOSCALING + key, value);
        return this;
    }
}
