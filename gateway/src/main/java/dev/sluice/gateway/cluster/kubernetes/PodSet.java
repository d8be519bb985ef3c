package dev.sluice.gateway.cluster.kubernetes;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;

/** The controller owner of a revision's pods, named as the revision is. Disruption budgets read its scale, and an HPA writes it. */
@Group("sluice.dev")
@Version("v1alpha1")
public final class PodSet extends CustomResource<PodSet.Spec, PodSet.Status> implements Namespaced {
    /**
     * What the autoscaler wants.
     *
     * @param lastOrderTime when pods were last about to be made under it
     */
    public record Spec(int replicas, String selector, String lastOrderTime) {}

    /** How many pods it has that are not being deleted. */
    public record Status(int replicas) {}
}
