package dev.sluice.rollout.revision;

import dev.sluice.contract.Decision;
import dev.sluice.contract.Durations;
import dev.sluice.rollout.manifest.Keys;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Which old revisions go, by Knative's rule: reserve ones, longest unused first, once they are past both ages or
 * above the maximum.
 *
 * @param least how many reserve revisions stay, however old
 */
@Decision
public record Retention(Duration sinceCreated, Duration sinceActive, int least, int most) {
    /** A revision that goes, and why. */
    public record Expired(String revision, String reason) {}

    /** Those named in {@code exempt} or marked {@code no-gc} neither go nor count. */
    public List<Expired> expired(Collection<Revision> revisions, Collection<String> exempt, Instant now) {
        if (revisions.size() <= least) {
            return List.of();
        }
        List<Revision> reserve = revisions.stream()
                .filter(revision -> revision.reserve() && !exempt.contains(revision.name()) && !kept(revision))
                .sorted(Comparator.comparing(
                                (Revision revision) -> revision.reach().since())
                        .thenComparingLong(Revision::generation))
                .toList();
        List<Expired> expired = new ArrayList<>();
        List<Revision> rest = new ArrayList<>();
        for (Revision revision : reserve) {
            if (reserve.size() - expired.size() > least && stale(revision, now)) {
                expired.add(new Expired(
                        revision.name(),
                        "it is older than " + Durations.text(sinceCreated) + ", and was unused for "
                                + Durations.text(sinceActive)));
            } else {
                rest.add(revision);
            }
        }
        rest.stream()
                .limit(Math.max(0, rest.size() - most))
                .forEach(revision ->
                        expired.add(new Expired(revision.name(), "at most " + most + " unused revisions are kept")));
        return expired;
    }

    private boolean stale(Revision revision, Instant now) {
        return !revision.createdAt().plus(sinceCreated).isAfter(now)
                && !revision.reach().since().plus(sinceActive).isAfter(now);
    }

    private static boolean kept(Revision revision) {
        return "true".equalsIgnoreCase(revision.annotations().get(Keys.NO_GC))
                || "true".equalsIgnoreCase(revision.template().labels().get(Keys.NO_GC));
    }
}
