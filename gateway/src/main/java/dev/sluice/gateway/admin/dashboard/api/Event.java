package dev.sluice.gateway.admin.dashboard.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Something that happened to a service. */
public record Event(
        Instant time,
        String type,
        String reason,
        String message,
        @Nullable String actor) {}
