package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads {@code spec.traffic}. */
final class TrafficRules {
    private static final int MOST_TARGETS = 200;

    private TrafficRules() {}

    static List<Target> read(Field traffic, String service) {
        if (!traffic.present()) {
            return List.of(new Target(null, null, 100));
        }
        traffic.refuseIf(traffic.items().size() > MOST_TARGETS, "may have at most " + MOST_TARGETS + " targets");
        Set<String> tags = new HashSet<>();
        List<Target> targets = traffic.items().stream()
                .map(target -> target(target, service, tags))
                .toList();
        int sum = targets.stream().mapToInt(Target::percent).sum();
        traffic.refuseIf(sum != 100, "the percentages sum to " + sum + "; make them sum to 100");
        return targets;
    }

    private static Target target(Field target, String service, Set<String> tags) {
        Field tag = target.get("tag");
        if (!tag.text().isEmpty()) {
            Names.checkHostLabel(tag);
            tag.refuseIf(!tags.add(tag.text()), tag.quoted() + " is used twice; give each target its own tag");
            tag.refuseIf(
                    tag.text().length() + 1 + service.length() > Names.LONGEST,
                    "with '-" + service
                            + "' it is longer than the 63 characters that a host's label may have; shorten it");
        }
        Field revision = target.get("revisionName");
        boolean pinned = !revision.text().isEmpty();
        if (pinned) {
            Names.checkHostLabel(revision);
        }
        Field latest = target.get("latestRevision");
        latest.refuseIf(
                latest.present() && latest.flag() == pinned,
                pinned
                        ? "can't be true beside a revisionName; remove one of the two"
                        : "is false, so the target needs a revisionName");
        Field configuration = target.get("configurationName");
        configuration.refuseIf(
                !configuration.text().isEmpty(), "is for Routes only; use latestRevision or revisionName");
        target.get("url").refuseIf(!target.get("url").text().isEmpty(), "belongs to the status; remove it");
        return new Target(
                tag.text().isEmpty() ? null : tag.text(),
                pinned ? revision.text() : null,
                target.get("percent").whole(0, 100));
    }
}
