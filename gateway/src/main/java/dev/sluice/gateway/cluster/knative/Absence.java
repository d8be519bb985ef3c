package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.ServiceId;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.time.Instant;
import java.util.Optional;

/**
 * Whether a missing object is an order. No finalizer holds an object back, since it would block deletions while Sluice
 * is down and after an uninstall. So the API server is asked, never a cache.
 */
record Absence(ClusterApi api) {
    /**
     * Whether someone deleted this object.
     *
     * @param uid empty for any object of that name
     * @param seenAt a time at which it existed
     */
    boolean isDeleted(Class<? extends KnativeObject> kind, ServiceId id, String uid, Instant seenAt) {
        return isGone(kind, id, uid) && isStillServed(kind, seenAt);
    }

    /** Objects that went with their CRD, as when Knative's own files are deleted, were not meant to go. */
    boolean isStillServed(Class<? extends KnativeObject> kind, Instant since) {
        return api.call(client -> Optional.ofNullable(client.apiextensions()
                        .v1()
                        .customResourceDefinitions()
                        .withName(HasMetadata.getFullResourceName(kind))
                        .get()))
                .map(HasMetadata::getMetadata)
                .filter(crd -> crd.getDeletionTimestamp() == null
                        && !Instant.parse(crd.getCreationTimestamp()).isAfter(since))
                .isPresent();
    }

    private boolean isGone(Class<? extends KnativeObject> kind, ServiceId id, String uid) {
        try {
            KnativeObject live = api.call(client -> Optional.<KnativeObject>ofNullable(client.resources(kind)
                            .inNamespace(id.namespace())
                            .withName(id.name())
                            .get()))
                    .orElse(null);
            return live == null
                    || !(uid.isEmpty() || uid.equals(live.uid()))
                    || (live.isLeaving() && !live.hasFinalizer("orphan"));
        } catch (ClusterApi.Refusal refusal) {
            // A deleted namespace takes Sluice's Role along.
            if (api.call(client -> client.namespaces().withName(id.namespace()).get() == null)) {
                return true;
            }
            throw refusal;
        }
    }
}
