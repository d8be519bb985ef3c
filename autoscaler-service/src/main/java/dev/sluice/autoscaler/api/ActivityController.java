package dev.sluice.autoscaler.api;

import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Revision;
import dev.sluice.autoscaler.loop.ControlLoop;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.autoscaler.store.History;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.access.Grant;
import java.time.Clock;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessResourceFailureException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The traffic of the services that have any. A sleeping service costs nothing here. */
@RestController
final class ActivityController {
    private final ControlLoop loop;
    private final History history;
    private final Clock clock;

    /**
     * One service's traffic.
     *
     * @param requestsPerSecond over the last second
     * @param recent null if there was no request, or Postgres can't be reached
     */
    record Activity(
            String namespace, String name, double requestsPerSecond, int waiting, History.@Nullable Recent recent) {}

    private record Loads(
            Map<ServiceId, Load> byService, @Nullable String caveat) {}

    private record Load(double rate, int waiting) {
        static final Load NONE = new Load(0, 0);

        Load plus(Load other) {
            return new Load(rate + other.rate, waiting + other.waiting);
        }
    }

    ActivityController(ControlLoop loop, History history, Clock clock) {
        this.loop = loop;
        this.history = history;
        this.clock = clock;
    }

    @GetMapping("/api/v1/activity")
    Mono<Measured<Activity>> all(@RequestHeader HttpHeaders headers) {
        Grant grant = Grant.of(headers);
        return activity(null, service -> grant.mayRead(service.namespace()));
    }

    @GetMapping("/api/v1/namespaces/{namespace}/services/{name}/scaling/activity")
    Mono<Measured<Activity>> one(@PathVariable String namespace, @PathVariable String name) {
        var service = new ServiceId(namespace, name);
        return activity(service, service::equals);
    }

    private Mono<Measured<Activity>> activity(@Nullable ServiceId only, Predicate<ServiceId> wanted) {
        return loop.ask((fleet, now) -> new Loads(loads(fleet, wanted), Measured.caveat(fleet, now)))
                .publishOn(Schedulers.boundedElastic())
                .map(loads -> new Measured<>(join(loads.byService, recent(only), wanted), loads.caveat));
    }

    private Map<ServiceId, History.Recent> recent(@Nullable ServiceId only) {
        try {
            return history.recent(only, clock.instant());
        } catch (DataAccessResourceFailureException away) {
            // Rates and queues are known without Postgres, and an incident is when people look.
            return Map.of();
        }
    }

    private static Map<ServiceId, Load> loads(Fleet fleet, Predicate<ServiceId> wanted) {
        if (!fleet.isInformed()) {
            throw new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The autoscaler has only just started. Try again shortly.");
        }
        Map<ServiceId, Load> loads = new HashMap<>();
        fleet.awakeRevisions()
                .filter(revision -> wanted.test(revision.id().service()))
                .forEach(revision -> loads.merge(revision.id().service(), load(revision), Load::plus));
        loads.values().removeIf(Load.NONE::equals);
        return loads;
    }

    private static Load load(Revision revision) {
        ScaleDecision last = revision.decision();
        return last == null
                ? Load.NONE
                : new Load(last.inputs().requestsPerSecond(), last.inputs().waiting());
    }

    private static List<Activity> join(
            Map<ServiceId, Load> loads, Map<ServiceId, History.Recent> recent, Predicate<ServiceId> wanted) {
        return Stream.concat(loads.keySet().stream(), recent.keySet().stream())
                .distinct()
                .filter(wanted)
                .sorted(Comparator.comparing(ServiceId::namespace).thenComparing(ServiceId::name))
                .map(id -> {
                    Load load = loads.getOrDefault(id, Load.NONE);
                    return new Activity(id.namespace(), id.name(), load.rate, load.waiting, recent.get(id));
                })
                .toList();
    }
}
