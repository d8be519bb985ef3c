package dev.sluice.rollout.service;

import dev.sluice.rollout.manifest.Manifest;
import java.time.Instant;

/**
 * The part of a service that only its users change.
 *
 * @param generation counts changes of the spec
 * @param resourceVersion new with every change of spec, labels or annotations, and never with one of the status
 * @param templateGeneration counts changes of the template, and numbers the revisions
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
        Manifest manifest) {}
