package dev.sluice.rollout.progress;

import dev.sluice.rollout.service.Event;
import org.jspecify.annotations.Nullable;

/** A rollout's transition, to be kept as an event in the same transaction. */
public record Note(Event.Reason reason, @Nullable String revision, String message) {}
