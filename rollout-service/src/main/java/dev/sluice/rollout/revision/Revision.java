package dev.sluice.rollout.revision;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.ScaleOverride;
import dev.sluice.rollout.manifest.Template;
import dev.sluice.rollout.status.Condition;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A template, frozen, and what has become of it.
 *
 * @param generation counts the service's templates
 * @param tuning what stands in for the template's live annotations, once someone has edited them
 */
public record Revision(
        RevisionId id,
        long generation,
        Instant createdAt,
        String creator,
        Template template,
        @Nullable ScaleOverride override,
        @Nullable Map<String, String> tuning,
        Findings findings,
        Reach reach,
        List<Condition> conditions) {

    public static Revision of(RevisionId id, long generation, Instant now, String creator, Template template) {
        return new Revision(
                id,
                generation,
                now,
                creator,
                template,
                null,
                null,
                Findings.NONE,
                new Reach(Reach.State.PENDING, now),
                List.of());
    }

    public String name() {
        return id.name();
    }

    public boolean reserve() {
        return reach.state() == Reach.State.RESERVE;
    }

    public Revision with(Findings newFindings) {
        return new Revision(
                id, generation, createdAt, creator, template, override, tuning, newFindings, reach, conditions);
    }

    public Revision with(Reach newReach, List<Condition> newConditions) {
        return new Revision(
                id, generation, createdAt, creator, template, override, tuning, findings, newReach, newConditions);
    }

    public Revision overridden(@Nullable ScaleOverride newOverride) {
        return new Revision(
                id, generation, createdAt, creator, template, newOverride, tuning, findings, reach, conditions);
    }

    public Revision tuned(Map<String, String> live) {
        return new Revision(id, generation, createdAt, creator, template, override, live, findings, reach, conditions);
    }

    /** The template's labels and Knative's own, as pods carry them too. */
    public Map<String, String> labels(String serviceUid) {
        Map<String, String> labels = new TreeMap<>(template.labels());
        for (String owner : List.of("service", "configuration")) {
            labels.put(Keys.SERVING + owner, id.service().name());
            labels.put(Keys.SERVING + owner + "UID", serviceUid);
        }
        labels.put(Keys.SERVING + "configurationGeneration", Long.toString(generation));
        return labels;
    }

    public Map<String, String> annotations() {
        Map<String, String> annotations = new TreeMap<>(template.annotations());
        if (tuning != null) {
            annotations.keySet().removeIf(RevisionOrder::isLive);
            annotations.putAll(tuning);
        }
        annotations.put(Keys.CREATOR, creator);
        return annotations;
    }
}
