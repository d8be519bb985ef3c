package dev.sluice.rollout.settings;

import static java.util.Objects.requireNonNull;

import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.manifest.RolloutAnnotations;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The keys of Knative's ConfigMaps that Sluice knows, and its own for rollouts, with the operator's values or else the defaults. */
public final class ClusterDefaults {
    /** Longer than anyone means, and short enough to add to any instant. */
    public static final Duration LONGEST = Duration.ofDays(3650);

    private static final Map<String, String> BUILT_IN = Map.of(
            "autoscaler", """
            pod-autoscaler-class=kpa.autoscaling.knative.dev container-concurrency-target-default=100
            container-concurrency-target-percentage=70 requests-per-second-target-default=200
            min-scale=0 max-scale=0 max-scale-limit=0 initial-scale=1 allow-zero-initial-scale=true
            enable-scale-to-zero=true stable-window=60s panic-window-percentage=10 panic-threshold-percentage=200
            scale-down-delay=0s scale-to-zero-pod-retention-period=0s max-scale-up-rate=1000 max-scale-down-rate=2
            target-burst-capacity=211 scale-to-zero-grace-period=30s activator-capacity=100""", "defaults", """
            revision-timeout-seconds=300 max-revision-timeout-seconds=2147483647
            revision-response-start-timeout-seconds=0 revision-idle-timeout-seconds=0
            container-concurrency=0 container-concurrency-max-limit=1000 enable-service-links=false
            revision-cpu-request= revision-memory-request= revision-ephemeral-storage-request=
            revision-cpu-limit= revision-memory-limit= revision-ephemeral-storage-limit=""", "gc", """
            retain-since-create-time=48h retain-since-last-active-time=15h
            min-non-active-revisions=20 max-non-active-revisions=1000""", "deployment", """
            progress-deadline=600s registries-skipping-tag-resolving=kind.local,ko.local,dev.local
            default-affinity-type=prefer-spread-revision-over-nodes""", "rollout", RolloutAnnotations.DEFAULTS);

    private final Map<String, Map<String, String>> values = new HashMap<>();

    /** Refuses a key that it doesn't know. Keys match without their dashes, as environment variables give them. */
    public ClusterDefaults(Map<String, Map<String, String>> set) {
        BUILT_IN.forEach((configMap, pairs) -> values.put(
                configMap,
                Stream.of(pairs.split("\\s+"))
                        .map(pair -> pair.split("=", 2))
                        .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        set.forEach((configMap, entries) -> {
            Map<String, String> known = requireNonNull(values.get(known("sluice.config.", configMap, values.keySet())));
            entries.forEach(
                    (key, value) -> known.put(known("sluice.config." + configMap + ".", key, known.keySet()), value));
        });
    }

    /** One ConfigMap. What is wrong with its values goes to {@code violations}, under the setting's name. */
    public Field configMap(String name, Violations violations) {
        return Field.of(Map.of("sluice", Map.of("config", values)), violations)
                .get("sluice")
                .get("config")
                .get(name);
    }

    public Field configMap(String name) {
        return configMap(name, new Violations());
    }

    private static String known(String prefix, String key, Set<String> keys) {
        return keys.stream()
                .filter(candidate -> Spelling.bare(candidate).equals(Spelling.bare(key)))
                .findAny()
                .orElseThrow(() -> new IllegalArgumentException(
                        prefix + key + " is not a setting; " + Spelling.advice(key, keys)));
    }
}
