package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.plan.PodTemplate;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Parks a pod by spoiling the names of its images. The kubelet makes its sandbox, mounts its volumes and gives it an
 * address, and then starts nothing, with no pull and so no back-off. The image is one of the few fields of a pod that
 * can be changed, and the kubelet acts on that at once.
 *
 * <p>The real name stays in front, so that an allow-list or a webhook that points images at a mirror still finds it. The
 * pull policy can't be changed later, nor defaulted from such a name, but every template states it.
 */
final class Parking {
    private static final String SUFFIX = "#parked";

    private Parking() {}

    static void park(Pod manifest, PodTemplate template) {
        manifest.getMetadata().getLabels().put(Marks.PARKED, template.fingerprint());
        PodReading.containers(manifest).forEach(container -> container.setImage(container.getImage() + SUFFIX));
    }

    /** Null unless the pod is parked. */
    static @Nullable String fingerprintOf(Pod pod) {
        return pod.getMetadata().getLabels().get(Marks.PARKED);
    }

    /** A JSON patch, which fails on any other pod of this name, and on one that has been woken. */
    static String wakePatch(Pod pod) {
        List<Map<String, String>> steps = new ArrayList<>();
        List<String> woken = new ArrayList<>();
        steps.add(Map.of(
                "op",
                "test",
                "path",
                "/metadata/uid",
                "value",
                pod.getMetadata().getUid()));
        steps.add(Map.of("op", "remove", "path", "/metadata/labels/" + escaped(Marks.PARKED)));
        Map.of(
                        "initContainers",
                        pod.getSpec().getInitContainers(),
                        "containers",
                        pod.getSpec().getContainers())
                .forEach((field, containers) -> {
                    for (int index = 0; index < containers.size(); index++) {
                        Container container = containers.get(index);
                        if (container.getImage().contains(SUFFIX)) {
                            String path = "/spec/" + field + "/" + index + "/image";
                            steps.add(Map.of(
                                    "op",
                                    "replace",
                                    "path",
                                    path,
                                    "value",
                                    container.getImage().replace(SUFFIX, "")));
                            woken.add(container.getName());
                        }
                    }
                });
        steps.add(Map.of(
                "op",
                "add",
                "path",
                "/metadata/annotations/" + escaped(Marks.WOKEN),
                "value",
                String.join(",", woken)));
        return JsonMapper.shared().writeValueAsString(steps);
    }

    /** The kubelet's complaint about the name, which stays in the status until a second or so after the wake. */
    static boolean explains(ContainerStateWaiting waiting) {
        return "InvalidImageName".equals(waiting.getReason())
                && String.valueOf(waiting.getMessage()).contains(SUFFIX);
    }

    /** Whether it was woken, and holds nothing that starts before its app or that ran while it was parked. */
    static boolean wokeAllAtOnce(Pod pod) {
        List<String> woken = List.of(Marks.annotation(pod, Marks.WOKEN).split(","));
        return pod.getSpec().getInitContainers().isEmpty()
                && pod.getSpec().getContainers().stream()
                        .map(Container::getName)
                        .allMatch(woken::contains);
    }

    private static String escaped(String key) {
        return key.replace("/", "~1");
    }
}
