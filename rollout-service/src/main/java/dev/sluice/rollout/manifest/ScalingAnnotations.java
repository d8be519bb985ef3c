package dev.sluice.rollout.manifest;

import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.plan.Scaling.Averaging;
import dev.sluice.contract.plan.Scaling.Metric;
import dev.sluice.rollout.input.Field;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A template's {@code autoscaling.knative.dev/} annotations, laid over the cluster's defaults, and its standby. */
public final class ScalingAnnotations {
    private static final String KPA = "kpa.autoscaling.knative.dev";
    private static final String HPA = "hpa.autoscaling.knative.dev";

    /** Kubernetes' own defaults for an HPA. */
    private static final Field HPA_CPU_TARGET = Field.of("80");

    private static final Duration HPA_SCALE_DOWN_DELAY = Duration.ofMinutes(5);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final int MOST = Integer.MAX_VALUE;
    private static final int MOST_STANDBY = 100;
    private static final Pattern DASH = Pattern.compile("-(.)");
    private static final List<String> NAMES = List.of("class", "metric", "target", "window", "activation-scale");
    private static final List<String> NAMES_WITH_CAMEL_CASE = List.of(
            "target-utilization-percentage",
            "min-scale",
            "max-scale",
            "initial-scale",
            "panic-window-percentage",
            "panic-threshold-percentage",
            "scale-down-delay",
            "scale-to-zero-pod-retention-period",
            "target-burst-capacity",
            "metric-aggregation-algorithm");
    private static final Map<String, String> CAMEL_CASE = NAMES_WITH_CAMEL_CASE.stream()
            .collect(Collectors.toMap(
                    name -> name,
                    name -> DASH.matcher(name).replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT))));

    private final Field annotations;
    private final Field cluster;

    public ScalingAnnotations(Field annotations, Field cluster) {
        this.annotations = annotations;
        this.cluster = cluster;
    }

    static Stream<String> keys() {
        return Stream.of(NAMES, NAMES_WITH_CAMEL_CASE, CAMEL_CASE.values())
                .flatMap(Collection::stream)
                .map(name -> Keys.AUTOSCALING + name);
    }

    /** Records what is out of range, can't be honoured, or contradicts another setting. */
    public void check() {
        Field kind = setting("class", "pod-autoscaler-class");
        if (!kind.text().equals(KPA) && !isHpa()) {
            kind.refuse(kind.quoted() + " can't be honoured; remove it or use '" + KPA
                    + "', which scales on concurrency or rps, or '" + HPA + "', which scales on cpu or memory");
            return;
        }
        Scaling scaling = scaling(0, null);
        annotation("metric")
                .refuseIf(
                        scaling.metric() == Metric.MEMORY
                                && !annotation("target").present(),
                        "needs " + Keys.AUTOSCALING + "target, the mebibytes that a pod should use");
        Field burst = setting("target-burst-capacity");
        double capacity = burst.number(-1, MOST);
        burst.refuseIf(capacity < 0 && capacity != -1, "must be -1, or at least 0");

        int min = setting("min-scale").whole(0, MOST);
        int max = scaling.maxScale();
        int limit = cluster.get("max-scale-limit").whole(0, MOST);
        annotation("max-scale")
                .or(setting("min-scale"))
                .refuseIf(max > 0 && max < min, "min-scale " + min + " is above max-scale " + max + "; change one");
        setting("max-scale")
                .refuseIf(
                        limit > 0 && (max == 0 || max > limit),
                        "must be from 1 to " + limit + ", the cluster's max-scale-limit");
        setting("initial-scale")
                .refuseIf(
                        scaling.initialScale() == 0
                                && !cluster.get("allow-zero-initial-scale").flag(),
                        "must be at least 1, since this cluster has turned off allow-zero-initial-scale");
        annotations
                .get(Keys.STANDBY)
                .refuseIf(
                        max > 0 && scaling.standby() > max,
                        "is above max-scale " + max + ", which counts parked pods too; change one");
        Field activation = annotation("activation-scale");
        if (activation.present()) {
            activation.whole(Math.max(2, min), max == 0 ? MOST : max);
        }
    }

    public Scaling scaling(int containerConcurrency, @Nullable ScaleOverride override) {
        Metric metric = metric();
        int min = override != null && override.minScale() != null
                ? override.minScale()
                : setting("min-scale").whole(0, MOST);
        int max = override != null && override.maxScale() != null
                ? override.maxScale()
                : setting("max-scale").whole(0, MOST);
        int ceiling = max == 0 ? MOST : max;
        if (override == null) {
            // The cluster's defaults may have changed since these bounds were checked against each other.
            min = Math.min(min, ceiling);
        }
        Field utilisation = annotation("target-utilization-percentage")
                .or(metric == Metric.RPS ? Field.of("70") : cluster.get("container-concurrency-target-percentage"));
        String averaging = annotation("metric-aggregation-algorithm")
                .oneOf("linear", "weighted-exponential", "weightedExponential");
        return new Scaling(
                metric,
                target(metric, containerConcurrency),
                utilisation.number(1, 100) / 100,
                cluster.get("enable-scale-to-zero").flag() && !metric.needsHpa() ? min : Math.max(1, min),
                max,
                Math.min(ceiling, setting("initial-scale").whole(0, MOST)),
                Math.min(ceiling, Math.max(1, annotation("activation-scale").whole(2, MOST))),
                window(),
                setting("panic-window-percentage").number(1, 100) / 100,
                setting("panic-threshold-percentage").number(110, 1000) / 100,
                scaleDownDelay(metric),
                setting("scale-to-zero-pod-retention-period").duration(Duration.ZERO, HOUR),
                averaging.startsWith("weighted") ? Averaging.WEIGHTED_EXPONENTIAL : Averaging.LINEAR,
                cluster.get("max-scale-up-rate").number(1.001, MOST),
                cluster.get("max-scale-down-rate").number(1.001, MOST),
                annotations.get(Keys.STANDBY).whole(0, MOST_STANDBY));
    }

    private boolean isHpa() {
        return setting("class", "pod-autoscaler-class").text().equals(HPA);
    }

    private Metric metric() {
        Field metric = annotation("metric");
        if (isHpa()) {
            return metric.oneOf("cpu", "memory").equals("memory") ? Metric.MEMORY : Metric.CPU;
        }
        if (List.of("cpu", "memory").contains(metric.text())) {
            metric.refuse(metric.quoted() + " needs " + Keys.AUTOSCALING + "class: " + HPA);
            return Metric.CONCURRENCY;
        }
        return metric.oneOf("concurrency", "rps").equals("rps") ? Metric.RPS : Metric.CONCURRENCY;
    }

    private Duration window() {
        return setting("window", "stable-window").wholeSeconds(Duration.ofSeconds(6), HOUR);
    }

    /** An HPA has one setting for both the window and the delay. */
    private Duration scaleDownDelay(Metric metric) {
        Duration delay = setting("scale-down-delay").wholeSeconds(Duration.ZERO, HOUR);
        if (!metric.needsHpa()) {
            return delay;
        }
        if (annotation("window").present()) {
            return Collections.max(List.of(delay, window()));
        }
        return annotation("scale-down-delay").present() ? delay : Collections.max(List.of(delay, HPA_SCALE_DOWN_DELAY));
    }

    private double target(Metric metric, int containerConcurrency) {
        if (metric.needsHpa()) {
            return Math.ceil(annotation("target").or(HPA_CPU_TARGET).number(0.01, MOST));
        }
        double usualRate = cluster.get("requests-per-second-target-default").number(0.01, MOST);
        double usualConcurrency =
                cluster.get("container-concurrency-target-default").number(0.01, MOST);
        boolean limited = metric == Metric.CONCURRENCY && containerConcurrency > 0;
        if (annotation("target").present()) {
            double target = annotation("target").number(0.01, MOST);
            return limited ? Math.min(target, containerConcurrency) : target;
        }
        if (limited) {
            return containerConcurrency;
        }
        return metric == Metric.RPS ? usualRate : usualConcurrency;
    }

    private Field setting(String name) {
        return setting(name, name);
    }

    private Field setting(String name, String clusterKey) {
        return annotation(name).or(cluster.get(clusterKey));
    }

    private Field annotation(String name) {
        return annotations
                .get(Keys.AUTOSCALING + name)
                .or(annotations.get(Keys.AUTOSCALING + CAMEL_CASE.getOrDefault(name, name)));
    }
}
