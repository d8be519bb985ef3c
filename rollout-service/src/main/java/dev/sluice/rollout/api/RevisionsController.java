package dev.sluice.rollout.api;

import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.catalog.Selector;
import dev.sluice.rollout.manifest.ScaleOverrideReader;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Service;
import java.util.Comparator;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** A service's revisions, and the override of their scale. */
@RestController
class RevisionsController {
    private static final String REVISIONS = Call.SERVICE + "/revisions";
    private static final String REVISION = REVISIONS + "/{revision}";

    private final Catalog catalog;
    private final Registrar registrar;

    RevisionsController(Catalog catalog, Registrar registrar) {
        this.catalog = catalog;
        this.registrar = registrar;
    }

    @GetMapping(REVISIONS)
    Mono<Void> list(ServerWebExchange exchange) {
        var call = new Call(exchange, "labelSelector", "limit", "continue");
        Paging paging = Paging.of(call);
        Selector selector = call.selector();
        long before = paging.afterNumber(Long.MAX_VALUE);
        Service service = catalog.get(call.service());
        Stream<Revision> newestFirst = service.revisions().values().stream()
                .filter(revision -> revision.generation() < before)
                .sorted(Comparator.comparingLong(Revision::generation).reversed())
                .filter(revision -> selector.matches(Views.labels(service, revision)));
        return Mono.defer(() -> call.answer(paging.page(
                        "Revision", newestFirst, Revision::generation, revision -> view(service, revision.name()))))
                .subscribeOn(Schedulers.parallel());
    }

    @GetMapping(REVISION)
    Mono<Void> get(ServerWebExchange exchange, @PathVariable String revision) {
        var call = new Call(exchange);
        return call.answer(view(catalog.getWith(call.service(), revision), revision));
    }

    @PutMapping(REVISION + "/scale")
    Mono<Void> override(ServerWebExchange exchange, @PathVariable String revision) {
        var call = new Call(exchange, "dryRun");
        return call.body()
                .flatMap(body ->
                        registrar.override(call.service(), revision, ScaleOverrideReader.read(body), call.request()))
                .flatMap(service -> call.answer(view(service, revision)));
    }

    @DeleteMapping(REVISION + "/scale")
    Mono<Void> lift(ServerWebExchange exchange, @PathVariable String revision) {
        var call = new Call(exchange, "dryRun");
        return registrar
                .override(call.service(), revision, null, call.request())
                .flatMap(service -> call.answer(view(service, revision)));
    }

    private Views.Resource view(Service service, String revision) {
        return Views.revision(service, service.revision(revision), catalog.capacity(service.id()));
    }
}
