package dev.sluice.rollout.api;

import dev.sluice.contract.access.Permissions;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.manifest.ManifestReader;
import dev.sluice.rollout.manifest.Submission;
import dev.sluice.rollout.service.Door;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Services: apply, read, list, watch and delete. */
@RestController
class ServicesController {
    private final Catalog catalog;
    private final Registrar registrar;
    private final ManifestReader reader;
    private final Views views;

    ServicesController(Catalog catalog, Registrar registrar, Policies policies) {
        this.catalog = catalog;
        this.registrar = registrar;
        this.reader = policies.reader();
        this.views = new Views(policies.hosts());
    }

    @GetMapping({"/api/v1/services", Call.SERVICES})
    Mono<Void> list(ServerWebExchange exchange) {
        var call = new Call(exchange, "labelSelector", "limit", "continue", "watch");
        if (call.flag("watch")) {
            return call.stream(Watch.events(catalog, call.scope(), views));
        }
        Paging paging = Paging.of(call);
        return Mono.defer(() -> call.answer(paging.page(
                        "Service", catalog.list(call.scope(), paging.after()), Service::id, views::service)))
                .subscribeOn(Schedulers.parallel());
    }

    @GetMapping(Call.SERVICE)
    Mono<Void> get(ServerWebExchange exchange) {
        var call = new Call(exchange, "watch");
        if (call.flag("watch")) {
            return call.stream(Watch.events(catalog, call.scope(), views));
        }
        Service service = catalog.get(call.service());
        return call.tagged(service).answer(views.service(service));
    }

    @PutMapping(Call.SERVICE)
    Mono<Void> put(ServerWebExchange exchange) {
        var call = new Call(exchange, "dryRun");
        return call.body()
                .flatMap(body -> submit(List.of(reader.readOne(body, call.service())), call))
                .map(applied -> applied.get(0))
                .flatMap(applied -> call.tagged(applied.service())
                        .answer(
                                applied.created() ? HttpStatus.CREATED : HttpStatus.OK,
                                views.service(applied.service())));
    }

    @PostMapping("/api/v1/apply")
    Mono<Void> apply(ServerWebExchange exchange) {
        var call = new Call(exchange, "dryRun", "namespace");
        return call.body()
                .flatMap(body -> submit(reader.readAll(body, call.parameter("namespace", "default")), call))
                .flatMap(all -> call.answer(Views.items(
                        "Service",
                        all.stream()
                                .map(applied -> views.service(applied.service()))
                                .toList(),
                        null)));
    }

    @DeleteMapping(Call.SERVICE)
    Mono<Void> delete(ServerWebExchange exchange) {
        var call = new Call(exchange, "dryRun");
        return registrar
                .delete(call.service(), call.request(), Door::requireRest)
                .flatMap(service -> call.answer(views.service(service)));
    }

    @GetMapping(Call.SERVICE + "/events")
    Mono<Void> events(ServerWebExchange exchange) {
        var call = new Call(exchange, "limit", "continue");
        Paging paging = Paging.of(call);
        long after = paging.afterNumber(0);
        Stream<Event> events = catalog.get(call.service()).events().stream().filter(event -> event.sequence() > after);
        return call.answer(paging.page("Event", events, Event::sequence, Views::event));
    }

    /** A document may name any namespace. All are checked before one is compared with what is stored. */
    private Mono<List<Registrar.Applied>> submit(List<Submission> submissions, Call call) {
        for (Submission submission : submissions) {
            Permissions.checkNamespace(call.caller(), submission.manifest().id().namespace());
            Redaction.refuseRedacted(submission);
        }
        return registrar.apply(submissions, call.request(), Door.REST);
    }
}
