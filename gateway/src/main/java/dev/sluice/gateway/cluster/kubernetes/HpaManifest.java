package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.pod.Hpa;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscalerBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpec;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricSpecBuilder;
import io.fabric8.kubernetes.api.model.autoscaling.v2.MetricTargetBuilder;
import org.jspecify.annotations.Nullable;

/** The HorizontalPodAutoscaler of a PodSet. */
final class HpaManifest {
    private HpaManifest() {}

    /** Not the revision's own name, which a Knative that ran here before has given to its HPA. */
    static String nameFor(PodSet podSet) {
        return podSet.getMetadata().getName() + "-podset";
    }

    /** Leaves all else of {@code existing} as it is: Kubernetes' defaults, and policies that an operator has tuned. */
    static HorizontalPodAutoscaler of(PodSet podSet, Hpa hpa, @Nullable HorizontalPodAutoscaler existing) {
        return new HorizontalPodAutoscalerBuilder(existing == null ? new HorizontalPodAutoscaler() : existing)
                .editOrNewMetadata()
                .withNamespace(podSet.getMetadata().getNamespace())
                .withName(nameFor(podSet))
                .addToLabels(podSet.getMetadata().getLabels())
                .withOwnerReferences(PodSets.asOwner(podSet))
                .endMetadata()
                .editOrNewSpec()
                .withNewScaleTargetRef(
                        podSet.getApiVersion(),
                        podSet.getKind(),
                        podSet.getMetadata().getName())
                .withMinReplicas(hpa.minPods())
                .withMaxReplicas(hpa.maxPods())
                .withMetrics(metric(hpa))
                .editOrNewBehavior()
                .editOrNewScaleDown()
                .withStabilizationWindowSeconds((int) hpa.scaleDownDelay().toSeconds())
                .endScaleDown()
                .endBehavior()
                .endSpec()
                .build();
    }

    private static MetricSpec metric(Hpa hpa) {
        boolean cpu = hpa.metric() == Scaling.Metric.CPU;
        var target = cpu
                ? new MetricTargetBuilder().withType("Utilization").withAverageUtilization(hpa.target())
                : new MetricTargetBuilder()
                        .withType("AverageValue")
                        .withAverageValue(new Quantity(hpa.target() + "Mi"));
        return new MetricSpecBuilder()
                .withType("Resource")
                .withNewResource()
                .withName(cpu ? "cpu" : "memory")
                .withTarget(target.build())
                .endResource()
                .build();
    }
}
