package dev.sluice.rollout.api;

import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.DomainRegistrar;
import dev.sluice.rollout.catalog.Domains;
import dev.sluice.rollout.catalog.Request;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.DomainMappingReader;
import dev.sluice.rollout.manifest.Managers;
import dev.sluice.rollout.settings.Policies;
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
    private final Views views;

    DomainMappingsController(Catalog catalog, DomainRegistrar registrar, Policies policies) {
        this.domains = catalog.domains();
        this.registrar = registrar;
        this.reader = policies.mappingReader();
        this.views = new Views(policies.hosts());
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
                .flatMap(body -> registrar.apply(
                        reader.read(body, namespace, host), null, call.caller()::mayRead, request(call)))
                .flatMap(applied ->
                        call.answer(applied.created() ? HttpStatus.CREATED : HttpStatus.OK, view(applied.mapping())));
    }

    @DeleteMapping(MAPPING)
    Mono<Void> delete(ServerWebExchange exchange, @PathVariable String namespace, @PathVariable String host) {
        var call = new Call(exchange, "dryRun");
        return registrar
                .delete(namespace, host, request(call), mapping -> Managers.requireRest(host, mapping.manager()))
                .flatMap(mapping -> call.answer(view(mapping)));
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
        return views.mapping(mapping, domains.serviceAt(mapping.target()).orElse(null));
    }
}
