package dev.sluice.rollout.manifest;

import org.jspecify.annotations.Nullable;

/**
 * An entry of {@code spec.traffic}.
 *
 * @param revisionName absent for the latest ready revision
 */
public record Target(@Nullable String tag, @Nullable String revisionName, int percent) {}
