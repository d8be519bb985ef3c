package dev.sluice.rollout.service;

import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.manifest.Manifest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The part of a service that only its users change.
 *
 * @param generation counts changes of the spec
 * @param resourceVersion new with every change of spec, labels or annotations, and never with one of the status
 * @param templateGeneration counts changes of the template, and numbers the revisions
 * @param manager absent if the service is managed over REST
 */
public record Definition(
        String uid,
        Instant createdAt,
        String creator,
        String lastModifier,
        long generation,
        String resourceVersion,
        long templateGeneration,
        String latestCreated,
        Manifest manifest,
        @Nullable Manager manager) {

    /** The uid that its revisions and pods are labelled with: the object's, if one manages it. */
    public String ownerUid() {
        return manager == null ? uid : manager.uid();
    }

    Definition managedBy(@Nullable Manager next) {
        return new Definition(
                uid,
                createdAt,
                creator,
                lastModifier,
                generation,
                resourceVersion,
                templateGeneration,
                latestCreated,
                manifest,
                next);
    }
}
