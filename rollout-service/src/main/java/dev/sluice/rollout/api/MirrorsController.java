package dev.sluice.rollout.api;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.MappingMirror;
import dev.sluice.contract.knative.Mirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import tools.jackson.core.type.TypeReference;

/** The feeds from which the gateway writes the status of Kubernetes objects: their services, and all custom hosts. */
@RestController
class MirrorsController implements Catalog.Listener {
    private static final int RECENT_EVENTS = 20;
    private static final TypeReference<Map<String, Object>> MAP = new TypeReference<>() {};

    private final Feed<Mirror> feed = new Feed<>();
    private final Feed<MappingMirror> mappings = new Feed<>();
    private final Set<ServiceId> mirrored = new HashSet<>();
    private final Views views;
    private final Leadership leadership;

    MirrorsController(Policies policies, Leadership leadership) {
        this.views = new Views(policies.hosts());
        this.leadership = leadership;
    }

    @GetMapping(Mirror.FEED)
    Flux<ServerSentEvent<String>> events() {
        return feed.events();
    }

    @GetMapping(MappingMirror.FEED)
    Flux<ServerSentEvent<String>> mappingEvents() {
        return mappings.events();
    }

    @Override
    public void mapped(String host, @Nullable DomainMapping mapping, @Nullable Service target) {
        if (mapping == null) {
            mappings.delete(host);
        } else {
            mappings.put(
                    host,
                    new MappingMirror(
                            mapping.namespace(),
                            mapping.manager(),
                            plain(views.mapping(mapping, target).status())));
        }
    }

    @Override
    public void changed(ServiceId id, @Nullable Service service, @Nullable ServiceCapacity capacity) {
        Manager manager = service == null ? null : service.definition().manager();
        if (service != null && manager != null) {
            mirrored.add(id);
            feed.put(id.toString(), mirror(service, manager, capacity));
        } else if (mirrored.remove(id)) {
            feed.delete(id.toString());
        }
    }

    @Override
    public void loaded() {
        feed.open(leadership.epoch());
        mappings.open(leadership.epoch());
    }

    static Map<String, Object> plain(Object view) {
        return Call.JSON.convertValue(view, MAP);
    }

    private Mirror mirror(Service service, Manager manager, @Nullable ServiceCapacity capacity) {
        return new Mirror(
                service.id(),
                manager,
                plain(views.service(service).status()),
                service.revisions().values().stream()
                        .sorted(Comparator.comparingLong(Revision::generation))
                        .map(revision -> shown(Views.revision(service, revision, capacity)))
                        .toList(),
                service.events().stream()
                        .skip(Math.max(0, service.events().size() - RECENT_EVENTS))
                        .map(Views::event)
                        .map(event -> new Mirror.Happening(
                                event.sequence(),
                                event.time(),
                                event.type(),
                                event.reason(),
                                event.message(),
                                event.actor()))
                        .toList());
    }

    private static Mirror.Shown shown(Views.Resource revision) {
        Views.Metadata metadata = revision.metadata();
        return new Mirror.Shown(
                metadata.name(),
                metadata.uid(),
                new ObjectOrder.Written(metadata.labels(), metadata.annotations(), plain(revision.spec())),
                plain(revision.status()));
    }
}
