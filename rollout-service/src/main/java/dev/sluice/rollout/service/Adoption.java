package dev.sluice.rollout.service;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.knative.Past;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.ObjectReader;
import dev.sluice.rollout.manifest.Template;
import dev.sluice.rollout.plan.Publication;
import dev.sluice.rollout.progress.Rollouts;
import dev.sluice.rollout.revision.Findings;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.traffic.Assignment;
import dev.sluice.rollout.traffic.Route;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Takes in the revisions and the route that only the cluster remembers, so that they keep their names and traffic. */
record Adoption(Editor editor, Past past, Manifest manifest, ObjectReader reader) {

    /**
     * The service as it was before the manifest, which the editor then applies as any other.
     *
     * @param sameObject {@code current} is this object's own past, as out of a backup
     */
    @Nullable
    Service onto(@Nullable Service current, boolean sameObject, Predicate<String> takenElsewhere) {
        Definition old = current == null ? editor.blank(manifest) : current.definition();
        Map<String, Revision> revisions = new HashMap<>(current == null ? Map.of() : current.revisions());
        List<Revision> found = past.revisions().stream()
                // An older one that the service lacks has been collected.
                .filter(kept -> !sameObject || kept.generation() > old.templateGeneration())
                .filter(kept -> !revisions.containsKey(kept.name()) && !takenElsewhere.test(kept.name()))
                .flatMap(kept -> revision(kept).stream())
                .toList();
        if (found.isEmpty()) {
            return current;
        }
        Revision newest = Collections.max(found, Comparator.comparingLong(Revision::generation));
        Revision latest = asWritten(found.stream()
                .filter(revision -> past.current() && revision.name().equals(past.latestCreated()))
                .findAny()
                .orElse(newest));
        found.forEach(revision -> revisions.put(revision.name(), revision));
        revisions.put(latest.name(), latest);
        var definition = new Definition(
                old.uid(),
                old.createdAt(),
                old.creator(),
                editor.actor(),
                old.generation() + 1,
                editor.nextVersion(),
                Math.max(old.templateGeneration(), newest.generation()),
                latest.name(),
                manifest.with(latest.template()),
                old.manager());
        // A service that another manager has been running keeps its route, and is rolled out from there.
        ServiceStatus status = current == null || sameObject ? status(revisions) : current.status();
        Service adopted = current == null
                ? new Service(definition, status, Publication.NONE, revisions, List.of())
                : new Service(definition, status, current.publication(), revisions, current.events());
        return adopted.noting(
                Event.Reason.ADOPTED,
                null,
                "Took in " + found.size() + " of the cluster's Revisions, up to " + newest.name(),
                null,
                editor.now());
    }

    /** Empty for one that today's rules refuse. Its object stays, and a route that names it says that it is missing. */
    private Optional<Revision> revision(Past.Kept kept) {
        try {
            Template template = reader.readRevision(manifest, kept.template());
            var id = new RevisionId(manifest.id(), kept.name(), kept.uid());
            return Optional.of(Revision.of(id, kept.generation(), kept.createdAt(), kept.creator(), template)
                    .with(Findings.inherited(template, kept.ready(), kept.images())));
        } catch (Refusal refused) {
            return Optional.empty();
        }
    }

    /** Gives the manifest's template to the revision that was made from it, so that no new one is. */
    private Revision asWritten(Revision revision) {
        Template written = manifest.template();
        Template kept = revision.template();
        boolean madeFromIt = past.current()
                ? revision.name().equals(past.latestCreated())
                        && written.sameContentAs(new Template(null, kept.labels(), written.annotations(), kept.spec()))
                : written.sameContentAs(kept)
                        && requireNonNullElse(written.name(), revision.name()).equals(revision.name());
        return madeFromIt
                ? Revision.of(revision.id(), revision.generation(), revision.createdAt(), revision.creator(), written)
                        .with(revision.findings())
                        .tuned(RevisionOrder.live(kept.annotations()))
                : revision;
    }

    private ServiceStatus status(Map<String, Revision> revisions) {
        List<Assignment> traffic = past.traffic().stream()
                .filter(routed -> revisions.containsKey(routed.revisionName()))
                .map(routed ->
                        new Assignment(routed.tag(), routed.revisionName(), routed.latestRevision(), routed.percent()))
                .toList();
        var route = new Route(traffic, true, false, Map.of());
        return new ServiceStatus(
                revisions.containsKey(past.latestReady()) ? past.latestReady() : null,
                route.shares().total() == 100 ? route : Route.NONE,
                false,
                List.of(),
                List.of(),
                Rollouts.NONE);
    }
}
