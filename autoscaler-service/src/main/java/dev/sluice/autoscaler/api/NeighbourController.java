package dev.sluice.autoscaler.api;

import dev.sluice.autoscaler.loop.ControlLoop;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.route.Route;
import org.springframework.http.HttpStatus;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** What the activators and the rollout service call. */
@RestController
final class NeighbourController {
    private final ControlLoop loop;
    private final Feed<Route> routes;
    private final Feed<ServiceCapacity> capacity;

    NeighbourController(ControlLoop loop, Feed<Route> routes, Feed<ServiceCapacity> capacity) {
        this.loop = loop;
        this.routes = routes;
        this.capacity = capacity;
    }

    @GetMapping(Route.FEED)
    Flux<ServerSentEvent<String>> routes() {
        return routes.events();
    }

    @GetMapping(ServiceCapacity.FEED)
    Flux<ServerSentEvent<String>> capacity() {
        return capacity.events();
    }

    @PostMapping(ActivatorReport.PATH)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    Mono<Void> report(@RequestBody ActivatorReport report) {
        return loop.ask((fleet, now) -> {
                    fleet.report(report, now);
                    return report;
                })
                .then();
    }
}
