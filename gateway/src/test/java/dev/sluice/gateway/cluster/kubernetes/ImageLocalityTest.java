package dev.sluice.gateway.cluster.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.cluster.App;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Node;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ImageLocalityTest {
    static final List<Node> NODES = List.of(
            node("a", "example.com/team/shop:1"),
            node("b", "example.com/shop@sha256:ab"),
            node("c", "example.com/workshop:1"));

    @ParameterizedTest
    @CsvSource({"shop:1, a", "example.com/team/shop:1, a", "shop@sha256:ab, b"})
    void theNodesThatHaveTheImageArePreferredAndOtherAffinitiesStay(String image, String host) {
        Affinity affinity = affinity(app(image).withPod("affinity", "{'podAntiAffinity': {}}"));

        assertThat(affinity.getPodAntiAffinity()).isNotNull();
        assertThat(affinity.getNodeAffinity().getPreferredDuringSchedulingIgnoredDuringExecution())
                .flatMap(term ->
                        term.getPreference().getMatchExpressions().get(0).getValues())
                .containsExactly(host);
    }

    @Test
    void nothingIsAddedToAUsersPreferenceOrWhereNoNodeHasTheImage() {
        App choosy = app("shop:1")
                .withPod(
                        "affinity",
                        "{'nodeAffinity': {'preferredDuringSchedulingIgnoredDuringExecution': [{'weight': 1}]}}");

        assertThat(affinity(choosy).getNodeAffinity().getPreferredDuringSchedulingIgnoredDuringExecution())
                .hasSize(1);
        assertThat(affinity(app("shop:2"))).isNull();
    }

    static App app(String image) {
        return new App("default", image, List.of());
    }

    static Affinity affinity(App app) {
        Pod pod = PodManifest.of(app.order(), app.pod, new OwnerReference(), new PreStop.Hook("192.0.2.9", 8082));
        ImageLocality.prefer(pod, NODES);
        return pod.getSpec().getAffinity();
    }

    static Node node(String host, String image) {
        return new KubernetesSerialization()
                .unmarshal(
                        "---\n{metadata: {labels: {kubernetes.io/hostname: %s}}, status: {images: [{names: ['%s']}]}}"
                                .formatted(host, image),
                        Node.class);
    }
}
