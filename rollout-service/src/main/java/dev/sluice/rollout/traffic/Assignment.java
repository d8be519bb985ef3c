package dev.sluice.rollout.traffic;

import dev.sluice.rollout.walk.Shares;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A target of {@code spec.traffic} with its revision named. */
public record Assignment(@Nullable String tag, String revisionName, boolean latestRevision, int percent) {
    static Shares shares(List<Assignment> assignments) {
        return new Shares(assignments.stream()
                .collect(Collectors.toMap(Assignment::revisionName, Assignment::percent, Integer::sum)));
    }
}
