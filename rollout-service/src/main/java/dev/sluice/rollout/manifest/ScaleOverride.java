package dev.sluice.rollout.manifest;

import static java.util.stream.Collectors.joining;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Bounds that stand in for a revision's own until they are lifted. One that is absent stays as it was. */
public record ScaleOverride(
        @Nullable Integer minScale, @Nullable Integer maxScale) {
    @Override
    public String toString() {
        return Stream.of(minScale == null ? "" : "minScale " + minScale, maxScale == null ? "" : "maxScale " + maxScale)
                .filter(bound -> !bound.isEmpty())
                .collect(joining(" and "));
    }
}
