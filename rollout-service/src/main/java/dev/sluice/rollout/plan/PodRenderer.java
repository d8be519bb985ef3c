package dev.sluice.rollout.plan;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.manifest.ContainerRules;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.PodRules;
import dev.sluice.rollout.manifest.ProbeRules;
import dev.sluice.rollout.manifest.Template;
import dev.sluice.rollout.revision.ImagePinning;
import dev.sluice.rollout.revision.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Turns a revision into the pod that a runtime starts. */
final class PodRenderer {
    private static final List<String> NOT_FOR_THE_POD =
            List.of("containerConcurrency", "timeoutSeconds", "responseStartTimeoutSeconds", "idleTimeoutSeconds");
    private static final String SPREAD = "prefer-spread-revision-over-nodes";
    private static final String REVISION = Keys.SERVING + "revision";

    private final Set<String> localRegistries;
    private final boolean spread;

    PodRenderer(Field deployment) {
        this.localRegistries = Set.copyOf(List.of(
                deployment.get("registries-skipping-tag-resolving").text().split("\\s*,\\s*")));
        this.spread =
                deployment.get("default-affinity-type").oneOf(SPREAD, "none").equals(SPREAD);
    }

    PodTemplate render(Revision revision, String serviceUid) {
        Field spec = Field.of(copy(revision.template().spec()));
        NOT_FOR_THE_POD.forEach(spec.map()::remove);
        Map<String, String> digests = ImagePinning.digests(revision);
        for (Field container : PodRules.allContainers(spec)) {
            setImage(container, revision, digests);
            setEnvironment(container, revision);
        }
        Field serving = PodRules.servingContainer(spec);
        int port = setPort(serving);
        awaitPortBeforeExecProbe(serving);
        if (spread && !revision.template().pulledImages().isEmpty()) {
            spec.map().putIfAbsent("affinity", apartFromItsLike(revision));
        }

        Map<String, String> labels = revision.labels(serviceUid);
        labels.put(REVISION, revision.name());
        labels.put(Keys.SERVING + "revisionUID", revision.id().uid());
        labels.putIfAbsent("app", revision.name());
        Map<String, String> annotations = revision.annotations();
        annotations.keySet().removeIf(key -> key.startsWith(Keys.AUTOSCALING) || key.equals(Keys.NO_GC));
        return new PodTemplate(
                labels, annotations, spec.map(), serving.get("name").text(), port, digests);
    }

    private void setImage(Field container, Revision revision, Map<String, String> digests) {
        String name = container.get("name").text();
        String image = container.get("image").text();
        if (image.equals(Template.PROCESS)) {
            return;
        }
        if (container.get("imagePullPolicy").text().isEmpty()) {
            container
                    .map()
                    .put(
                            "imagePullPolicy",
                            ImagePinning.pullPolicy(
                                    image, revision.findings().pins().containsKey(name), localRegistries));
        }
        String digest = digests.get(name);
        if (digest != null) {
            container.map().put("image", ImagePinning.pinned(image, digest));
        }
    }

    /** Knative's variables come first, so that the user's can refer to them as {@code $(K_REVISION)}. */
    private static void setEnvironment(Field container, Revision revision) {
        String service = revision.id().service().name();
        List<Object> variables = new ArrayList<>(List.of(
                Map.of("name", "K_SERVICE", "value", service),
                Map.of("name", "K_CONFIGURATION", "value", service),
                Map.of("name", "K_REVISION", "value", revision.name())));
        container.get("env").items().forEach(variable -> variables.add(variable.map()));
        container.map().put("env", variables);
    }

    /** Probes of the serving port are left without one, so that they follow it where the runtime chooses another. */
    private static int setPort(Field serving) {
        int port = serving.get("ports").items().stream()
                .map(declared -> declared.get("containerPort").whole(1, 65_535))
                .findFirst()
                .orElse(ContainerRules.USUAL_PORT);
        serving.map().put("ports", List.of(Map.of("name", "user-port", "containerPort", port, "protocol", "TCP")));
        for (String probe : ProbeRules.PROBES) {
            for (String kind : ProbeRules.NETWORK_HANDLERS) {
                serving.get(probe)
                        .get(kind)
                        .map()
                        .computeIfPresent(
                                "port",
                                (key, probed) -> probed instanceof String || probed.equals(port) ? null : probed);
            }
        }
        return port;
    }

    /**
     * A command may pass before the app listens. A container has only one readiness probe, so the TCP check that Knative
     * adds goes in front of it, as a startup probe that never gives up: that is for the progress deadline to do.
     */
    private static void awaitPortBeforeExecProbe(Field serving) {
        if (serving.get("readinessProbe").get("exec").present()) {
            serving.map()
                    .putIfAbsent(
                            "startupProbe",
                            new TreeMap<>(Map.of(
                                    "tcpSocket", Map.of(), "periodSeconds", 1, "failureThreshold", Integer.MAX_VALUE)));
        }
    }

    private static Object apartFromItsLike(Revision revision) {
        var term = Map.of(
                "topologyKey",
                "kubernetes.io/hostname",
                "labelSelector",
                Map.of("matchLabels", Map.of(REVISION, revision.name())));
        return Map.of(
                "podAntiAffinity",
                Map.of(
                        "preferredDuringSchedulingIgnoredDuringExecution",
                        List.of(Map.of("weight", 100, "podAffinityTerm", term))));
    }

    private static Object copy(Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<Object, Object> copy = new TreeMap<>();
            map.forEach((key, entry) -> copy.put(key, copy(entry)));
            return copy;
        }
        return value instanceof List<?> list
                ? list.stream().map(PodRenderer::copy).toList()
                : value;
    }
}
