package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.cluster.PodRuntime;
import dev.sluice.gateway.cluster.probe.ProbeReader;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Completes a revision's template with what only the runtime knows. */
final class PodManifest {
    private static final KubernetesSerialization KUBERNETES = new KubernetesSerialization();

    private final PodSetOrder order;
    private final PodTemplate template;
    private final String name;
    private final PreStop preStop;
    private final List<String> asSoonAsPossible = new ArrayList<>();

    private PodManifest(PodSetOrder order, String name, PreStop preStop) {
        this.order = order;
        this.template = order.template();
        this.name = name;
        this.preStop = preStop;
    }

    static Pod of(PodSetOrder order, String name, OwnerReference owner, PreStop preStop) {
        var manifest = new PodManifest(order, name, preStop);
        PodSpec spec = manifest.spec();
        return new PodBuilder()
                .withNewMetadata()
                .withNamespace(order.revision().namespace())
                .withName(name)
                .withLabels(manifest.labels())
                .withAnnotations(manifest.annotations())
                .withOwnerReferences(owner)
                .endMetadata()
                .withSpec(spec)
                .build();
    }

    private Map<String, String> labels() {
        Map<String, String> labels = new HashMap<>(template.labels());
        labels.putIfAbsent("app", order.revision().name());
        labels.putIfAbsent(
                "serving.knative.dev/configuration", order.revision().service().name());
        labels.putAll(Marks.labels(order.revision()));
        return labels;
    }

    private Map<String, String> annotations() {
        Map<String, String> annotations = new HashMap<>(template.annotations());
        // Cluster Autoscaler knows no PodSet, and would never free the node.
        annotations.putIfAbsent("cluster-autoscaler.kubernetes.io/safe-to-evict", "true");
        annotations.putIfAbsent("kubectl.kubernetes.io/default-container", template.servingContainer());
        annotations.put(Marks.SERVING_CONTAINER, template.servingContainer());
        annotations.put(Marks.PORT, Integer.toString(template.port()));
        annotations.put(Marks.AS_SOON_AS_POSSIBLE, String.join(",", asSoonAsPossible));
        annotations.remove(Marks.CAVEAT);
        if (preStop instanceof PreStop.Sleep sleep) {
            annotations.put(Marks.CAVEAT, sleep.caveat());
        }
        return annotations;
    }

    private PodSpec spec() {
        ObjectNode spec = JsonMapper.shared().valueToTree(template.spec());
        spec.put("terminationGracePeriodSeconds", graceFor(order.drainLimit()));
        spec.path("initContainers").forEach(container -> complete(container.asObject()));
        for (JsonNode container : spec.path("containers")) {
            complete(container.asObject());
            // On each of them, or a side container would be stopped under the app that still needs it.
            container.asObject().withObjectProperty("lifecycle").set("preStop", handler());
            if (container.path("name").asString("").equals(template.servingContainer())) {
                serve(container.asObject());
            }
        }
        return KUBERNETES.convertValue(spec, PodSpec.class);
    }

    private void serve(ObjectNode container) {
        // First, so that other variables can refer to it.
        container
                .withArrayProperty("env")
                .insertObject(0)
                .put("name", "PORT")
                .put("value", Integer.toString(template.port()));
        if (container.path("ports").isEmpty()) {
            container.putArray("ports").addObject().put("name", "user-port").put("containerPort", template.port());
        }
    }

    private void complete(ObjectNode container) {
        if (!container.hasNonNull("terminationMessagePolicy")) {
            container.put("terminationMessagePolicy", "FallbackToLogsOnError");
        }
        if (container.path("readinessProbe") instanceof ObjectNode readiness) {
            aim(readiness);
            if (ProbeReader.hasNoPeriod(readiness)) {
                readiness.put("periodSeconds", 1);
                asSoonAsPossible.add(container.path("name").asString(""));
            }
        }
        for (String fatal : List.of("startupProbe", "livenessProbe")) {
            if (container.path(fatal) instanceof ObjectNode probe) {
                aim(probe);
                // The pod's own grace would leave a hung app standing for the whole request timeout.
                if (!probe.hasNonNull("terminationGracePeriodSeconds")) {
                    probe.put("terminationGracePeriodSeconds", graceFor(Duration.ZERO));
                }
            }
        }
    }

    private void aim(ObjectNode probe) {
        for (String kind : List.of("httpGet", "tcpSocket", "grpc")) {
            if (probe.path(kind) instanceof ObjectNode action
                    && action.path("port").asString("").matches("0?")) {
                action.put("port", template.port());
            }
        }
    }

    private long graceFor(Duration draining) {
        long held = preStop instanceof PreStop.Sleep ? PreStop.Sleep.LENGTH.toSeconds() : 1;
        return Math.max(draining.toSeconds(), held) + PodRuntime.STOP_GRACE.toSeconds();
    }

    private ObjectNode handler() {
        ObjectNode handler = JsonMapper.shared().createObjectNode();
        if (preStop instanceof PreStop.Hook hook) {
            handler.putObject("httpGet")
                    .put("host", hook.host())
                    .put("port", hook.port())
                    .put("path", DrainHook.path(order.revision().namespace(), name));
        } else {
            handler.putObject("sleep").put("seconds", PreStop.Sleep.LENGTH.toSeconds());
        }
        return handler;
    }
}
