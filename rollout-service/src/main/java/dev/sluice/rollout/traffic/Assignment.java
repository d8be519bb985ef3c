package dev.sluice.rollout.traffic;

import org.jspecify.annotations.Nullable;

/** A target of {@code spec.traffic} with its revision named. */
public record Assignment(@Nullable String tag, String revisionName, boolean latestRevision, int percent) {}
