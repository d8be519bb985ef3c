package dev.sluice.rollout.api;

import static dev.sluice.rollout.api.ObjectsController.BY_THE_GATEWAY;
import static dev.sluice.rollout.api.ObjectsController.request;
import static dev.sluice.rollout.api.ObjectsController.ruling;

import dev.sluice.contract.knative.MappingMirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.Ruling;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.DomainRegistrar;
import dev.sluice.rollout.catalog.Domains;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.manifest.DomainMappingReader;
import dev.sluice.rollout.manifest.Managers;
import dev.sluice.rollout.settings.Policies;
import java.util.Map;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Where the gateway brings DomainMapping objects, to be judged and stored as a REST call's are. */
@RestController
class MappingObjectsController {
    private final Domains domains;
    private final DomainRegistrar registrar;
    private final DomainMappingReader reader;

    MappingObjectsController(Catalog catalog, DomainRegistrar registrar, Policies policies) {
        this.domains = catalog.domains();
        this.registrar = registrar;
        this.reader = policies.mappingReader();
    }

    /** As in Knative, an object for a host of another namespace is let in, and waits for that host. */
    @PostMapping(MappingMirror.REVIEW)
    Mono<Ruling> review(@RequestBody ObjectOrder order) {
        return ruling(() -> {
            DomainMapping.Written written = reader.read(order);
            DomainMapping holder = domains.find(written.host());
            boolean waits = holder != null && !holder.namespace().equals(written.namespace());
            return (waits ? Mono.empty() : submit(written, order, true))
                    .thenReturn(Ruling.accepted(MirrorsController.plain(Map.of("ref", written.ref()))));
        });
    }

    @PostMapping(MappingMirror.APPLY)
    Mono<Ruling> apply(@RequestBody ObjectOrder order) {
        return ruling(() -> submit(reader.read(order), order, false).thenReturn(Ruling.ACCEPTED));
    }

    @PostMapping(MappingMirror.DELETE)
    Mono<Ruling> delete(@RequestBody ObjectOrder.Deletion order) {
        return ruling(() -> registrar
                .delete(
                        order.service().namespace(),
                        order.service().name(),
                        BY_THE_GATEWAY,
                        mapping -> Managers.requireObject(mapping.host(), mapping.manager(), order.uid()))
                .thenReturn(Ruling.ACCEPTED));
    }

    private Mono<DomainRegistrar.Applied> submit(DomainMapping.Written written, ObjectOrder order, boolean review) {
        return registrar.apply(written, order.manager(), namespace -> false, request(order.actor(), review));
    }
}
