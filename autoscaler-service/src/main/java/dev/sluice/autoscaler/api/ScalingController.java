package dev.sluice.autoscaler.api;

import dev.sluice.autoscaler.activators.Activators;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Revision;
import dev.sluice.autoscaler.loop.ControlLoop;
import dev.sluice.autoscaler.pods.Member;
import dev.sluice.autoscaler.pods.PodState;
import dev.sluice.autoscaler.scale.Reason;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.autoscaler.store.DecisionLog;
import dev.sluice.autoscaler.store.History;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.access.Grant;
import dev.sluice.contract.access.Quotes;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** What people ask about a service: which pods it has, why so many, and what went before. */
@RestController
@RequestMapping("/api/v1/namespaces/{namespace}/services/{name}")
final class ScalingController {
    private static final int LARGEST_PAGE = 1000;

    private final ControlLoop loop;
    private final DecisionLog decisions;
    private final History history;
    private final Clock clock;

    record Items<T>(List<T> items) {}

    record PodView(
            String name,
            String revision,
            PodState state,
            @Nullable String address,
            int inFlight,
            int restarts,
            Instant createdAt,
            @Nullable Fault fault) {}

    record Explanation(String revision, int pods, Reason reason, String sentence, ScaleDecision.Inputs inputs) {}

    ScalingController(ControlLoop loop, DecisionLog decisions, History history, Clock clock) {
        this.loop = loop;
        this.decisions = decisions;
        this.history = history;
        this.clock = clock;
    }

    @GetMapping("/pods")
    Mono<Items<PodView>> pods(
            @PathVariable String namespace, @PathVariable String name, @RequestHeader HttpHeaders headers) {
        Grant caller = Grant.of(headers);
        return loop.ask((fleet, now) -> {
            List<PodView> pods = new ArrayList<>();
            for (Revision revision : revisions(fleet, new ServiceId(namespace, name))) {
                for (Member member : revision.pods()) {
                    if (member.pod() != null) {
                        pods.add(view(member.pod(), member.state(), fleet.activators(), caller));
                    }
                }
            }
            return new Items<>(pods);
        });
    }

    @DeleteMapping("/pods/{pod}")
    @ResponseStatus(HttpStatus.ACCEPTED)
    Mono<Void> replacePod(@PathVariable String namespace, @PathVariable String name, @PathVariable String pod) {
        var service = new ServiceId(namespace, name);
        return loop.ask((fleet, now) -> fleet.replacePod(service, pod, now))
                .filter(found -> found)
                .switchIfEmpty(Mono.error(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "Service " + service + " has no pod named " + pod + ".")))
                .then();
    }

    @GetMapping("/scaling")
    Mono<Measured<Explanation>> explain(@PathVariable String namespace, @PathVariable String name) {
        return loop.ask((fleet, now) -> {
            List<Explanation> explanations = new ArrayList<>();
            for (Revision revision : revisions(fleet, new ServiceId(namespace, name))) {
                ScaleDecision last = revision.decision();
                if (last != null) {
                    String standby = revision.standby();
                    String sentence = last.sentence() + (standby == null ? "" : "; " + standby);
                    explanations.add(
                            new Explanation(revision.id().name(), last.pods(), last.reason(), sentence, last.inputs()));
                }
            }
            return new Measured<>(explanations, Measured.caveat(fleet, now));
        });
    }

    @GetMapping("/scaling/decisions")
    Mono<Items<DecisionLog.Entry>> decisions(
            @PathVariable String namespace,
            @PathVariable String name,
            @RequestParam(defaultValue = "100") int limit,
            @RequestParam(defaultValue = "" + Long.MAX_VALUE) long before) {
        if (limit < 1 || limit > LARGEST_PAGE) {
            throw new ResponseStatusException(HttpStatus.BAD_REQUEST, "limit must be 1 to " + LARGEST_PAGE + ".");
        }
        var service = new ServiceId(namespace, name);
        return stored(service, () -> new Items<>(decisions.read(service, before, limit)));
    }

    @GetMapping("/scaling/history")
    Mono<History.Series> history(
            @PathVariable String namespace,
            @PathVariable String name,
            @RequestParam(defaultValue = "1h") String range) {
        Duration span = range.matches("[1-9]\\d{0,5}[smhd]") ? DurationStyle.SIMPLE.parse(range) : null;
        if (span == null || span.compareTo(History.LONGEST) > 0) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "range must be a time such as 15m, 6h or 2d, and at most 7d.");
        }
        var service = new ServiceId(namespace, name);
        return stored(service, () -> history.read(service, span, clock.instant()));
    }

    private <T> Mono<T> stored(ServiceId service, Callable<T> query) {
        return loop.ask((fleet, now) -> revisions(fleet, service))
                .then(Mono.fromCallable(query).subscribeOn(Schedulers.boundedElastic()))
                .onErrorMap(
                        DataAccessResourceFailureException.class,
                        failure -> new ResponseStatusException(
                                HttpStatus.SERVICE_UNAVAILABLE, "Postgres can't be reached. Scaling goes on."));
    }

    private static Collection<Revision> revisions(Fleet fleet, ServiceId service) {
        if (!fleet.isInformed()) {
            throw new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The autoscaler has only just started. Try again shortly.");
        }
        Collection<Revision> revisions = fleet.revisionsOf(service);
        if (revisions == null) {
            throw new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no service " + service + ".");
        }
        return revisions;
    }

    private static PodView view(Pod pod, PodState state, Activators activators, Grant caller) {
        Fault fault = pod.fault();
        return new PodView(
                pod.name(),
                pod.revision().name(),
                state,
                pod.address() == null ? null : pod.address().toString(),
                activators.inFlight(pod.revision(), pod.name()),
                pod.restarts(),
                pod.createdAt(),
                fault == null || caller.seesSecrets() ? fault : Quotes.withheld(fault));
    }
}
