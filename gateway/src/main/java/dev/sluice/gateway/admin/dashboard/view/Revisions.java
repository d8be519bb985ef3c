package dev.sluice.gateway.admin.dashboard.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.gateway.admin.dashboard.api.Revision;
import dev.sluice.gateway.admin.dashboard.api.Rollout;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A service's revisions, newest first, and how one's template differs from another's.
 *
 * @param base null where {@code chosen} is shown whole
 */
public record Revisions(
        ServiceView service,
        List<Revision> all,
        List<Rollout> rollouts,
        Revision chosen,
        @Nullable Revision base) {

    /** By default the newest, against the one before it. */
    public static Revisions comparing(
            ServiceView service, List<Revision> all, List<Rollout> rollouts, String from, String to) {
        Revision chosen = named(all, to).orElse(all.get(0));
        Optional<Revision> earlier = all.stream()
                .filter(each -> each.generation() < chosen.generation())
                .findFirst();
        return new Revisions(
                service,
                all,
                rollouts,
                chosen,
                named(all, from).or(() -> earlier).orElse(null));
    }

    public int percentOf(Revision revision) {
        return service.summary().traffic().getOrDefault(revision.name(), 0);
    }

    public List<String> tagsOf(Revision revision) {
        return share(revision).map(Summary.Share::tags).orElse(List.of());
    }

    public int podsOf(Revision revision) {
        return share(revision).map(Summary.Share::readyPods).orElse(0);
    }

    /** At its last trial. It is still Ready, which says only that its pods start. */
    public boolean wasRolledBack(Revision revision) {
        return rollouts.stream()
                .filter(rollout ->
                        rollout.canary() != null && rollout.canary().revision().equals(revision.name()))
                .limit(1)
                .anyMatch(Rollout::isTurnedBack);
    }

    public boolean mayGetAllTraffic(Revision revision) {
        return percentOf(revision) < 100 && revision.ready().status().equals("True");
    }

    public static String images(Revision revision) {
        return revision.containers().stream()
                .map(each -> String.valueOf(each.get("image")))
                .collect(joining(", "));
    }

    private Optional<Summary.Share> share(Revision revision) {
        return service.summary().revision(revision.name());
    }

    private static Optional<Revision> named(List<Revision> all, String name) {
        return all.stream().filter(revision -> revision.name().equals(name)).findAny();
    }
}
