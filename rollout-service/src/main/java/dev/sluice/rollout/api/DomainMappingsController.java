package dev.sluice.rollout.api;

import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.DomainRegistrar;
import dev.sluice.rollout.catalog.Domains;
import dev.sluice.rollout.catalog.Request;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.domain.MappingConditions;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.DomainMappingReader;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Hosts;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Domain mappings: apply, read, list and delete. */
@RestController
class DomainMappingsController {
    private static final String MAPPINGS = "/api/v1/namespaces/{namespace}/domainmappings";
    private static final String MAPPING = MAPPINGS + "/{host}";

    private final Domains domains;
    private final DomainRegistrar registrar;
    private final DomainMappingReader reader;
    private final Hosts hosts;

    record Status(long observedGeneration, List<Condition> conditions, String url, Map<String, String> address) {}

    DomainMappingsController(Catalog catalog, DomainRegistrar registrar, Policies policies) {
        this.domains = catalog.domains();
        this.registrar = registrar;
        this.reader = policies.mappingReader();
        this.hosts = policies.hosts();
    }

    @GetMapping({"/api/v1/domainmappings", MAPPINGS})
    Mono<Void> list(ServerWebExchange exchange) {
        var call = new Call(exchange, "labelSelector", "limit", "continue");
        Paging paging = Paging.of(call);
        return Mono.defer(() -> {
                    Views.Items page = paging.page(
                            DomainMapping.KIND,
                            domains.list(call.scope(), paging.after()),
                            DomainMapping::host,
                            this::view);
                    return call.answer(
                            new Views.Items(DomainMapping.API_VERSION, page.kind(), page.metadata(), page.items()));
                })
                .subscribeOn(Schedulers.parallel());
    }

    @GetMapping(MAPPING)
    Mono<Void> get(ServerWebExchange exchange, @PathVariable String namespace, @PathVariable String host) {
        return new Call(exchange).answer(view(domains.get(namespace, host)));
    }

    @PutMapping(MAPPING)
    Mono<Void> put(ServerWebExchange exchange, @PathVariable String namespace, @PathVariable String host) {
        var call = new Call(exchange, "dryRun");
        return call.body()
                .flatMap(body -> registrar.apply(reader.read(body, namespace, host), call.caller(), request(call)))
                .flatMap(applied ->
                        call.answer(applied.created() ? HttpStatus.CREATED : HttpStatus.OK, view(applied.mapping())));
    }

    @DeleteMapping(MAPPING)
    Mono<Void> delete(ServerWebExchange exchange, @PathVariable String namespace, @PathVariable String host) {
        var call = new Call(exchange, "dryRun");
        return registrar.delete(namespace, host, request(call)).flatMap(mapping -> call.answer(view(mapping)));
    }

    /** A condition that was ignored would be worse than none. */
    private static Request request(Call call) {
        Request request = call.request();
        if (!request.ifMatch().isEmpty() || !request.ifNoneMatch().isEmpty()) {
            throw Refusal.badRequest("A DomainMapping has no version. Remove If-Match and If-None-Match.");
        }
        return request;
    }

    private Views.Resource view(DomainMapping mapping) {
        Map<String, String> annotations = new TreeMap<>(mapping.written().annotations());
        annotations.put(Keys.CREATOR, mapping.creator());
        annotations.put(Keys.LAST_MODIFIER, mapping.lastModifier());
        String url = hosts.publicUrl(mapping.host());
        return new Views.Resource(
                DomainMapping.API_VERSION,
                DomainMapping.KIND,
                new Views.Metadata(
                        mapping.host(),
                        mapping.namespace(),
                        mapping.uid(),
                        null,
                        mapping.generation(),
                        mapping.createdAt(),
                        mapping.written().labels(),
                        annotations),
                Map.of("ref", mapping.written().ref()),
                new Status(
                        mapping.generation(),
                        MappingConditions.of(
                                mapping, domains.serviceAt(mapping.target()).orElse(null), hosts),
                        url,
                        Map.of("url", url)));
    }
}
