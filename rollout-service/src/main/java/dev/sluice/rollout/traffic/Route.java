package dev.sluice.rollout.traffic;

import dev.sluice.contract.Decision;
import dev.sluice.rollout.walk.Shares;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What the plan routes, which lags behind the {@link Intent}.
 *
 * @param established the service has had a routable spec. Before that there is no traffic to protect, so the route
 *     names the revisions that it waits for, and an early request is held instead of turned away
 * @param midway a rollout made it, and no spec
 * @param spills by revision, where its requests may go when it has no room
 */
@Decision
public record Route(List<Assignment> assignments, boolean established, boolean midway, Map<String, String> spills) {
    public static final Route NONE = new Route(List.of(), false, false, Map.of());

    /** The route that a spec asks for. */
    public static Route of(Intent intent) {
        return new Route(intent.assignments(), !intent.assignments().isEmpty(), false, Map.of());
    }

    /** The next route: all of the intent, or, while any target isn't ready, none of it. */
    public Route toward(Intent intent) {
        if (intent.obstacle() == null) {
            return of(intent);
        }
        return established ? this : new Route(intent.assignments(), false, false, Map.of());
    }

    /** A route on a rollout's way. Its tags have no share of their own, since the shares cut across the targets. */
    public Route shifted(
            Shares shares, List<Assignment> tags, Map<String, String> nextSpills, Predicate<String> followsLatest) {
        List<Assignment> bareTags = bare(tags);
        if (shares.equals(shares()) && bareTags.equals(bare(tags()))) {
            return new Route(assignments, true, true, nextSpills);
        }
        Stream<Assignment> split = shares.revisions().stream()
                .map(revision -> new Assignment(null, revision, followsLatest.test(revision), shares.of(revision)));
        return new Route(Stream.concat(split, bareTags.stream()).toList(), true, true, nextSpills);
    }

    public Shares shares() {
        return Assignment.shares(assignments);
    }

    public List<Assignment> tags() {
        return assignments.stream()
                .filter(assignment -> assignment.tag() != null)
                .toList();
    }

    private static List<Assignment> bare(List<Assignment> tags) {
        return tags.stream()
                .map(tag -> new Assignment(tag.tag(), tag.revisionName(), tag.latestRevision(), 0))
                .toList();
    }

    public boolean names(String revision) {
        return assignments.stream()
                .anyMatch(assignment -> assignment.revisionName().equals(revision));
    }
}
