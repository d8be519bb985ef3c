package dev.sluice.rollout.service;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.ScaleOverride;
import dev.sluice.rollout.manifest.Submission;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.plan.Publication;
import dev.sluice.rollout.progress.Note;
import dev.sluice.rollout.progress.Steering;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.revision.RevisionNames;
import dev.sluice.rollout.service.Event.Reason;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** One user's edits at one moment. Each gives the service that the {@link Reconciler} then settles. */
public record Editor(String actor, Instant now, LongSupplier versions) {
    /** Kubernetes' versions are numbers. The prefix tells ours from one that came along with an exported manifest. */
    private static final String VERSION_PREFIX = "s";

    /**
     * Creates or updates a service.
     *
     * @param takenElsewhere whether another service of the namespace has a revision of this name
     */
    public Service apply(@Nullable Service current, Submission submission, Predicate<String> takenElsewhere) {
        Manifest manifest = submission.manifest();
        if (current != null) {
            checkVersion(current, submission.resourceVersion());
            if (current.manifest().equals(manifest)) {
                return current;
            }
        }
        Definition old = current == null ? blank(manifest) : current.definition();
        Map<String, Revision> revisions = current == null ? Map.of() : current.revisions();
        boolean newTemplate = current == null || !old.manifest().template().equals(manifest.template());
        boolean newSpec = current == null || !old.manifest().sameSpecAs(manifest);

        long templateGeneration = old.templateGeneration();
        String latest = old.latestCreated();
        if (newTemplate && manifest.template().name() != null) {
            templateGeneration++;
            latest = manifest.template().name();
            checkName(revisions.get(latest), takenElsewhere.test(latest), submission);
        } else if (newTemplate) {
            // A name that someone chose may have taken the next number.
            do {
                latest = RevisionNames.of(manifest.id().name(), ++templateGeneration);
            } while (revisions.containsKey(latest) || takenElsewhere.test(latest));
        }
        var definition = new Definition(
                old.uid(),
                old.createdAt(),
                old.creator(),
                newSpec ? actor : old.lastModifier(),
                old.generation() + (newSpec ? 1 : 0),
                nextVersion(),
                templateGeneration,
                latest,
                manifest,
                old.manager());
        Service service = current == null
                ? new Service(definition, ServiceStatus.NONE, Publication.NONE, revisions, List.of())
                : new Service(definition, current.status(), current.publication(), revisions, current.events());
        if (revisions.containsKey(latest)) {
            String what = newSpec ? "Changed spec.traffic" : "Changed labels or annotations";
            return service.noting(
                    Reason.UPDATED,
                    newTemplate ? latest : null,
                    newTemplate ? "Went back to revision " + latest : what,
                    actor,
                    now);
        }
        var id = new RevisionId(manifest.id(), latest, UUID.randomUUID().toString());
        return service.with(Revision.of(id, templateGeneration, now, actor, manifest.template()))
                .noting(
                        current == null ? Reason.CREATED : Reason.UPDATED,
                        latest,
                        "Created revision " + latest,
                        actor,
                        now);
    }

    /** Versions are milliseconds. */
    public static Instant editedAt(Definition definition) {
        return Instant.ofEpochMilli(Long.parseLong(definition.resourceVersion().substring(VERSION_PREFIX.length())));
    }

    /** Sets a revision's override, or lifts it. */
    public Service override(Service service, String name, @Nullable ScaleOverride override, Planner planner) {
        if (Objects.equals(service.revision(name).override(), override)) {
            return service;
        }
        Revision revision = service.revision(name).overridden(override);
        if (override == null) {
            return service.with(revision)
                    .noting(Reason.SCALE_OVERRIDE_LIFTED, name, name + " has its own bounds again", actor, now);
        }
        Scaling scaling = planner.scaling(revision);
        int max = scaling.maxScale();
        int limit = planner.maxScaleLimit();
        Field bounds = Field.of(Map.of());
        if (max > 0 && scaling.minScale() > max) {
            throw bounds.get(override.minScale() == null ? "maxScale" : "minScale")
                    .refusal(
                            HttpStatus.UNPROCESSABLE_CONTENT,
                            "the minimum, " + scaling.minScale() + ", would be above the maximum, " + max
                                    + "; override both");
        }
        if (limit > 0 && (max == 0 || max > limit)) {
            throw bounds.get("maxScale")
                    .refusal(
                            HttpStatus.UNPROCESSABLE_CONTENT,
                            "must be from 1 to " + limit + ", the cluster's max-scale-limit");
        }
        return service.with(revision)
                .noting(Reason.SCALE_OVERRIDDEN, name, name + " is overridden with " + override, actor, now);
    }

    /** Replaces the annotations that take effect on a revision that exists. */
    public Service tune(Service service, String name, Map<String, String> live) {
        Revision revision = service.revision(name);
        return RevisionOrder.live(revision.annotations()).equals(live)
                ? service
                : service.with(revision.tuned(live))
                        .noting(Reason.UPDATED, name, "Changed the annotations of " + name, null, now);
    }

    /** Removes a revision that nothing needs. */
    public Service remove(Service service, String name) {
        if (!service.revision(name).reserve() || Reconciler.needed(service).contains(name)) {
            throw new Refusal(HttpStatus.CONFLICT, name + " is routed or is the latest, so it stays.");
        }
        return service.without(name)
                .noting(Reason.REVISION_COLLECTED, name, name + " was removed: its object was deleted", null, now);
    }

    public Service steer(Service service, Steering.Command command) {
        return steered(service, steering(service).obey(command));
    }

    /** Sends all traffic to a kept revision; by default, the previous one. */
    public Service undo(Service service, @Nullable String revision) {
        return steered(service, steering(service).undo(revision, service.revisions()));
    }

    /** Once, however often gateways start and find the same. */
    public Service noteMissingName(Service service, String message) {
        return service.events().stream().anyMatch(event -> event.message().equals(message))
                ? service
                : service.noting(Reason.NAME_UNAVAILABLE, null, message, null, now);
    }

    private Steering steering(Service service) {
        return new Steering(service.definition(), service.status().rollouts(), actor, now);
    }

    private Service steered(Service service, Steering.Result result) {
        if (result instanceof Steering.Refused refused) {
            throw new Refusal(HttpStatus.CONFLICT, refused.why());
        }
        if (!(result instanceof Steering.Changed changed)) {
            return service;
        }
        ServiceStatus status = service.status().steered(changed.rollouts(), changed.latestReady());
        Note note = changed.note();
        return new Service(service.definition(), status, service.publication(), service.revisions(), service.events())
                .noting(note.reason(), note.revision(), note.message(), actor, now);
    }

    String nextVersion() {
        return VERSION_PREFIX + versions.getAsLong();
    }

    Definition blank(Manifest manifest) {
        return new Definition(UUID.randomUUID().toString(), now, actor, actor, 0, "", 0, "", manifest, null);
    }

    private static void checkVersion(Service current, Field sent) {
        if (sent.text().startsWith(VERSION_PREFIX)
                && !sent.text().equals(current.definition().resourceVersion())) {
            throw sent.refusal(
                    HttpStatus.CONFLICT,
                    current.id()
                            + " has changed since this version was read; read it again, or remove resourceVersion to overwrite it");
        }
    }

    private static void checkName(@Nullable Revision namesake, boolean takenElsewhere, Submission submission) {
        Field name = submission.revisionName();
        if (takenElsewhere) {
            throw name.refusal(
                    HttpStatus.CONFLICT, "another service has a revision " + name.quoted() + "; choose another name");
        }
        if (namesake != null
                && !namesake.template().sameContentAs(submission.manifest().template())) {
            throw name.refusal(
                    HttpStatus.CONFLICT,
                    "revision " + name.quoted()
                            + " exists with another template, and revisions never change; choose a new name, or remove it");
        }
    }
}
