package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.ObjectOrder.Written;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import java.util.Map;
import tools.jackson.databind.node.ObjectNode;

/** Writes objects, but only a difference, and only on condition that they are still as they were seen. */
record Writer(ClusterApi api) {
    <T extends KnativeObject> T create(T blank, String name, KnativeObject owner, Written written) {
        blank.setMetadata(new ObjectMetaBuilder()
                .withNamespace(owner.id().namespace())
                .withName(name)
                .addNewOwnerReference()
                .withApiVersion(owner.getApiVersion())
                .withKind(owner.getKind())
                .withName(owner.name())
                .withUid(owner.uid())
                .withController(true)
                .withBlockOwnerDeletion(true)
                .endOwnerReference()
                .build());
        return api.call(client -> client.resource(filled(blank, written)).create());
    }

    <T extends KnativeObject> T update(T seen, Written written) {
        // Knative's controller sets it on Routes and DomainMappings, and nobody is left to take it off.
        String knativesFinalizer = seen.getFullResourceName();
        boolean same = seen.labels().equals(written.labels())
                && seen.annotations().equals(written.annotations())
                && seen.specTree().equals(Json.tree(written.spec()))
                && !seen.hasFinalizer(knativesFinalizer);
        if (same) {
            return seen;
        }
        T next = filled(api.copyOf(seen), written);
        next.getMetadata().getFinalizers().remove(knativesFinalizer);
        return api.call(client -> client.resource(next).update());
    }

    /** For an object that is its user's: it only loses what Knative left on it. */
    <T extends KnativeObject> T release(T seen) {
        return update(seen, new Written(seen.labels(), seen.annotations(), Json.map(seen.specTree())));
    }

    /** The status is for the object's present generation. */
    void status(KnativeObject seen, ObjectNode status) {
        Map<String, Object> wanted = Json.map(status.put("observedGeneration", seen.generation()));
        if (!wanted.equals(seen.getStatus())) {
            KnativeObject next = api.copyOf(seen);
            next.setStatus(wanted);
            api.call(client -> client.resource(next).updateStatus());
        }
    }

    private static <T extends KnativeObject> T filled(T object, Written written) {
        object.getMetadata().setLabels(written.labels());
        object.getMetadata().setAnnotations(written.annotations());
        object.setSpec(written.spec());
        return object;
    }
}
