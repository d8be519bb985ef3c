package dev.sluice.gateway.cluster.kubernetes;

import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import java.util.List;
import java.util.Objects;

/**
 * Steers a parked pod to a node that has its images, so that its wake needs no pull. The scheduler does that for any
 * other pod, but can't read a parked one's names.
 */
final class ImageLocality {
    private static final String HOSTNAME = "kubernetes.io/hostname";
    private static final int MOST_NODES = 100;

    private ImageLocality() {}

    /** Takes a manifest with its real names, and leaves it alone if its user prefers nodes already. */
    static void prefer(Pod manifest, List<Node> nodes) {
        List<String> images =
                PodReading.containers(manifest).map(Container::getImage).toList();
        List<String> hosts = nodes.stream()
                .filter(node -> images.stream().allMatch(image -> has(node, image)))
                .map(node -> node.getMetadata().getLabels().get(HOSTNAME))
                .filter(Objects::nonNull)
                .limit(MOST_NODES)
                .toList();
        var affinity =
                new PodSpecBuilder(manifest.getSpec()).editOrNewAffinity().editOrNewNodeAffinity();
        if (!hosts.isEmpty() && !affinity.hasPreferredDuringSchedulingIgnoredDuringExecution()) {
            manifest.setSpec(affinity.addNewPreferredDuringSchedulingIgnoredDuringExecution()
                    .withWeight(100)
                    .withNewPreference()
                    .addNewMatchExpression()
                    .withKey(HOSTNAME)
                    .withOperator("In")
                    .withValues(hosts)
                    .endMatchExpression()
                    .endPreference()
                    .endPreferredDuringSchedulingIgnoredDuringExecution()
                    .endNodeAffinity()
                    .endAffinity()
                    .build());
        }
    }

    /** A node spells names out in full, and a digest stands for the image under any of them. */
    private static boolean has(Node node, String image) {
        String ending = image.contains("@") ? image.substring(image.indexOf('@')) : "/" + image;
        return node.getStatus() != null
                && node.getStatus().getImages().stream()
                        .flatMap(stored -> stored.getNames().stream())
                        .anyMatch(name -> ("/" + name).endsWith(ending));
    }
}
