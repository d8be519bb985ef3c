package dev.sluice.gateway.install;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.util.List;
import java.util.stream.Stream;

/** Removes all that the gateway made in the given namespaces or, with none, in the whole cluster. */
public final class RemoveWorkloads {
    private static final String MANAGED = "sluice.dev/managed";

    /** A pod's own grace is its request timeout, and no more requests will come. */
    private static final int GRACE_SECONDS = 30;

    /** Pods come before their owners, whose deletion would give them their own grace. */
    private static final List<ResourceDefinitionContext> KINDS = List.of(
            kind("", "v1", "Service", "services"),
            kind("", "v1", "Pod", "pods"),
            kind("sluice.dev", "v1alpha1", "PodSet", "podsets"));

    private RemoveWorkloads() {}

    public static void main(String[] namespaces) {
        ClientLog.quieten();
        try (KubernetesClient client = new KubernetesClientBuilder().build()) {
            for (ResourceDefinitionContext kind : KINDS) {
                var api = client.genericKubernetesResources(kind);
                List<GenericKubernetesResource> found = namespaces.length == 0
                        ? api.inAnyNamespace().withLabel(MANAGED).list().getItems()
                        : Stream.of(namespaces)
                                .flatMap(namespace ->
                                        api.inNamespace(namespace).withLabel(MANAGED).list().getItems().stream())
                                .toList();
                for (GenericKubernetesResource object : found) {
                    api.inNamespace(object.getMetadata().getNamespace())
                            .withName(object.getMetadata().getName())
                            .withGracePeriod(GRACE_SECONDS)
                            .delete();
                }
                System.out.println("Deleted " + found.size() + " " + kind.getPlural());
            }
        }
    }

    private static ResourceDefinitionContext kind(String group, String version, String kind, String plural) {
        return new ResourceDefinitionContext.Builder()
                .withGroup(group)
                .withVersion(version)
                .withKind(kind)
                .withPlural(plural)
                .withNamespaced(true)
                .build();
    }
}
