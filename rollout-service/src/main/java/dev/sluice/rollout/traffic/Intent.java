package dev.sluice.rollout.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.manifest.Target;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.walk.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where {@code spec.traffic} wants requests to go, whether or not they can go there yet.
 *
 * @param assignments the targets whose revisions exist. Until one is ready, the latest is the latest created
 * @param obstacle why the route can't follow yet, as the {@code RoutesReady} condition
 */
@Decision
public record Intent(List<Assignment> assignments, @Nullable Condition obstacle) {
    public static final String ROUTES_READY = "RoutesReady";

    private static final String MISSING = "RevisionMissing";

    /**
     * Resolves the targets.
     *
     * @param latest the latest ready revision, or else the latest created
     * @param route what the plan routes now
     * @param podsShort how many ready pods a revision lacks to its min-scale
     */
    public static Intent of(
            List<Target> targets,
            Map<String, Revision> revisions,
            String latest,
            Route route,
            ToIntFunction<Revision> podsShort) {
        List<Assignment> assignments = new ArrayList<>();
        List<Condition> obstacles = new ArrayList<>();
        for (Target target : targets) {
            boolean followsLatest = target.revisionName() == null;
            String name = requireNonNullElse(target.revisionName(), latest);
            Revision revision = revisions.get(name);
            if (revision == null) {
                obstacles.add(Condition.unmet(
                        ROUTES_READY, MISSING, "Revision \"" + name + "\" referenced in traffic not found."));
                continue;
            }
            assignments.add(new Assignment(target.tag(), name, followsLatest, target.percent()));
            boolean routed = route.established() && route.names(name);
            // The latest that broke in service blocks nothing, or the Service would say False while its fix starts.
            if (!revision.findings().ready() && !(routed && followsLatest)) {
                obstacles.add(unready(revision));
            } else if (!routed && podsShort.applyAsInt(revision) > 0) {
                obstacles.add(Condition.unknown(
                        ROUTES_READY,
                        MISSING,
                        "Revision \"" + name + "\" is waking to its min-scale before it gets traffic."));
            }
        }
        return new Intent(
                assignments,
                Stream.concat(obstacles.stream().filter(Condition::failed), obstacles.stream())
                        .findFirst()
                        .orElse(null));
    }

    public Shares shares() {
        return Assignment.shares(assignments);
    }

    private static Condition unready(Revision revision) {
        String subject = "Revision \"" + revision.name() + "\" ";
        Fault failure = revision.findings().failure();
        if (failure == null) {
            return Condition.unknown(ROUTES_READY, MISSING, subject + "is not yet ready.");
        }
        return revision.findings().failed()
                ? Condition.unmet(ROUTES_READY, MISSING, subject + "failed to become ready: " + failure.message())
                : Condition.unknown(ROUTES_READY, failure.reason(), subject + "is not yet ready: " + failure.message());
    }
}
