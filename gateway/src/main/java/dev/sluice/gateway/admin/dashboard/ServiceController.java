package dev.sluice.gateway.admin.dashboard;

import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.api.Api;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.view.Charts;
import dev.sluice.gateway.admin.dashboard.view.Now;
import dev.sluice.gateway.admin.dashboard.view.Page;
import dev.sluice.gateway.admin.dashboard.view.PodView;
import dev.sluice.gateway.admin.dashboard.view.Pods;
import dev.sluice.gateway.admin.dashboard.view.Revisions;
import dev.sluice.gateway.admin.dashboard.view.RolloutView;
import dev.sluice.gateway.admin.dashboard.view.ServiceView;
import dev.sluice.gateway.admin.dashboard.view.Timeline;
import java.time.Instant;
import java.util.List;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The pages about one service. Each still shows what the rollout service knows while the autoscaler is away. */
@RestController
@RequestMapping(ServiceView.PATH)
class ServiceController {
    private final Api api;
    private final LivePages pages;

    ServiceController(Api api, LivePages pages) {
        this.api = api;
        this.pages = pages;
    }

    @GetMapping
    Mono<Void> now(
            ServerWebExchange exchange,
            Caller caller,
            @PathVariable String namespace,
            @PathVariable String name,
            @RequestParam(defaultValue = "") String range) {
        Api.Calls calls = api.about(namespace, name, caller);
        Now.Range chosen = Now.Range.named(range);
        return pages.serve(exchange, caller, () -> now(calls, caller, chosen), () -> charts(calls, chosen));
    }

    @GetMapping("/pods")
    Mono<Void> pods(
            ServerWebExchange exchange, Caller caller, @PathVariable String namespace, @PathVariable String name) {
        Api.Calls calls = api.about(namespace, name, caller);
        return pages.serve(
                exchange,
                caller,
                () -> Mono.zip(ServiceView.read(calls, caller), calls.pods())
                        .map(read -> new Page(
                                read.getT1().title("Pods of "), "pods", new Pods(read.getT1(), read.getT2()))));
    }

    @GetMapping("/pods/{pod:[a-z0-9][a-z0-9.-]{0,252}}")
    Mono<Void> pod(
            ServerWebExchange exchange,
            Caller caller,
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable String pod,
            @RequestParam(defaultValue = "") String container) {
        Api.Calls calls = api.about(namespace, name, caller);
        String chosen = container.matches("[a-z0-9-]{1,63}") ? container : "";
        return pages.serve(
                exchange,
                caller,
                () -> Mono.zip(ServiceView.read(calls, caller), calls.pods())
                        .flatMap(read -> Flux.fromIterable(read.getT2())
                                .filter(each -> each.name().equals(pod))
                                .next()
                                .flatMap(found -> calls.revision(found.revision())
                                        .map(revision -> new PodView(read.getT1(), pod, found, revision, chosen))
                                        .onErrorReturn(
                                                Refused.class, new PodView(read.getT1(), pod, found, null, chosen)))
                                .defaultIfEmpty(new PodView(read.getT1(), pod, null, null, chosen)))
                        .map(view -> new Page(pod, "pod", view)));
    }

    @GetMapping("/revisions")
    Mono<Void> revisions(
            ServerWebExchange exchange,
            Caller caller,
            @PathVariable String namespace,
            @PathVariable String name,
            @RequestParam(defaultValue = "") String from,
            @RequestParam(defaultValue = "") String to) {
        Api.Calls calls = api.about(namespace, name, caller);
        return pages.serve(
                exchange,
                caller,
                () -> Mono.zip(ServiceView.read(calls, caller), calls.revisions(), calls.rollouts())
                        .map(read -> Revisions.comparing(read.getT1(), read.getT2(), read.getT3(), from, to))
                        .map(view -> new Page(view.service().title("Revisions of "), "revisions", view)));
    }

    @GetMapping("/timeline")
    Mono<Void> timeline(
            ServerWebExchange exchange, Caller caller, @PathVariable String namespace, @PathVariable String name) {
        Api.Calls calls = api.about(namespace, name, caller);
        return pages.serve(
                exchange,
                caller,
                () -> Mono.zip(
                                ServiceView.read(calls, caller),
                                calls.events(),
                                Refused.unlessOutage(calls.pastDecisions()),
                                calls.rollouts())
                        .map(read -> Timeline.of(
                                read.getT1(), read.getT2(), read.getT3().orElse(List.of()), read.getT4()))
                        .map(view -> new Page(view.service().title("Timeline of "), "timeline", view)));
    }

    private static Mono<Page> now(Api.Calls calls, Caller caller, Now.Range range) {
        return Mono.zip(ServiceView.read(calls, caller), calls.rollouts(), Refused.unlessOutage(calls.decisions()))
                .map(read -> new Now(
                        read.getT1(),
                        read.getT2().isEmpty()
                                ? null
                                : new RolloutView(read.getT2().get(0)),
                        read.getT3().orElse(List.of()),
                        range))
                .map(view -> new Page(view.service().title(""), "now", view));
    }

    private static Mono<Charts> charts(Api.Calls calls, Now.Range range) {
        return Mono.zip(calls.summary(), calls.history(range.key()), calls.revisions(), calls.rollouts())
                .map(read -> Charts.of(
                        read.getT1(), read.getT2(), read.getT3(), read.getT4(), range.length(), Instant.now()));
    }
}
