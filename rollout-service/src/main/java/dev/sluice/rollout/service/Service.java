package dev.sluice.rollout.service;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.plan.Publication;
import dev.sluice.rollout.revision.Revision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of one service. It never changes: an edit or an observation makes the next one.
 *
 * @param revisions by name
 * @param events the most recent, oldest first
 */
public record Service(
        Definition definition,
        ServiceStatus status,
        Publication publication,
        Map<String, Revision> revisions,
        List<Event> events) {

    private static final int KEPT_EVENTS = 100;

    public ServiceId id() {
        return manifest().id();
    }

    public Manifest manifest() {
        return definition.manifest();
    }

    public Revision revision(String name) {
        return requireNonNull(revisions.get(name));
    }

    /** Whoever last changed the spec, unless someone has undone or retried a rollout since. */
    String lastToDirectTraffic() {
        String actor = null;
        for (Event event : events) {
            actor = switch (event.reason()) {
                case UPDATED -> null;
                case ROLLOUT_UNDONE, ROLLOUT_RETRIED -> event.actor();
                default -> actor;
            };
        }
        return actor == null ? definition.lastModifier() : actor;
    }

    /** With the hosts that are mapped to it now, for the next {@link Reconciler#settle} to publish. */
    public Service mappedFrom(Map<String, List<String>> domains) {
        return new Service(definition, status, publication.withDomains(domains), revisions, events);
    }

    public Service managedBy(@Nullable Manager manager) {
        return new Service(definition.managedBy(manager), status, publication, revisions, events);
    }

    Service without(String revision) {
        Map<String, Revision> next = new HashMap<>(revisions);
        next.remove(revision);
        return new Service(definition, status, publication, next, events);
    }

    Service with(Revision revision) {
        Map<String, Revision> next = new HashMap<>(revisions);
        next.put(revision.name(), revision);
        return new Service(definition, status, publication, next, events);
    }

    Service noting(
            Event.Reason reason, @Nullable String revision, String message, @Nullable String actor, Instant now) {
        long sequence = events.isEmpty() ? 1 : events.get(events.size() - 1).sequence() + 1;
        List<Event> next = new ArrayList<>(events.subList(Math.max(0, events.size() + 1 - KEPT_EVENTS), events.size()));
        next.add(new Event(sequence, now, reason, revision, message, actor));
        return new Service(definition, status, publication, revisions, next);
    }
}
