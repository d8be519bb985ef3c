package dev.sluice.rollout.api;

import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.rollout.api.Standing.State;
import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.settings.Policies;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Services at a glance, trouble first. All are ranked, and only the page that was asked for is written out. */
@RestController
class SummaryController {
    private final Catalog catalog;
    private final Policies policies;

    /** {@code counts} is of all services that the search finds, whatever the page and the states asked for. */
    record Ranking(Map<State, Integer> counts, List<Summary> items) {}

    SummaryController(Catalog catalog, Policies policies) {
        this.catalog = catalog;
        this.policies = policies;
    }

    @GetMapping("/api/v1/summary")
    Mono<Void> rank(ServerWebExchange exchange) {
        var call = new Call(exchange, "search", "state", "failing", "labelSelector", "limit", "skip");
        return Mono.defer(() -> call.answer(rank(call))).subscribeOn(Schedulers.parallel());
    }

    @GetMapping(Call.SERVICE + "/summary")
    Mono<Void> summarise(ServerWebExchange exchange) {
        var call = new Call(exchange);
        return call.answer(summary(catalog.get(call.service()), Set.of()));
    }

    private Ranking rank(Call call) {
        List<String> words = items(call.parameter("search", "").toLowerCase(Locale.ROOT), "\\s+");
        Set<String> failing = Set.copyOf(items(call.parameter("failing", ""), ","));
        Set<State> states = states(items(call.parameter("state", ""), ","));
        String skip = call.parameter("skip", "0");
        if (!skip.matches("\\d{1,9}")) {
            throw Refusal.badRequest("'skip' must be a whole number, not '" + skip + "'.");
        }

        Map<State, List<Service>> ranks = new EnumMap<>(State.class);
        catalog.list(call.scope(), null)
                .filter(service ->
                        words.isEmpty() || words.stream().allMatch(service.id().toString()::contains))
                .forEach(service -> ranks.computeIfAbsent(
                                standing(service, failing).state(), any -> new ArrayList<>())
                        .add(service));
        Map<State, Integer> counts = new EnumMap<>(State.class);
        ranks.forEach((state, services) -> counts.put(state, services.size()));
        return new Ranking(
                counts,
                states.stream()
                        .flatMap(state -> ranks.getOrDefault(state, List.of()).stream())
                        .skip(Integer.parseInt(skip))
                        .limit(Paging.of(call).limit())
                        .map(service -> summary(service, failing))
                        .toList());
    }

    private Summary summary(Service service, Set<String> failing) {
        return Summary.of(service, standing(service, failing), catalog.capacity(service.id()), policies);
    }

    private Standing standing(Service service, Set<String> failing) {
        ServiceCapacity capacity = catalog.capacity(service.id());
        boolean hasPods = capacity != null
                && capacity.revisions().stream().anyMatch(each -> each.wantedPods() + each.readyPods() > 0);
        return Standing.of(service, hasPods, failing.contains(service.id().toString()));
    }

    private static Set<State> states(List<String> names) {
        List<String> known = Stream.of(State.values()).map(State::name).toList();
        Set<State> states = names.isEmpty() ? EnumSet.allOf(State.class) : EnumSet.noneOf(State.class);
        for (String name : names) {
            if (!known.contains(name)) {
                throw Refusal.badRequest("'" + name + "' is not a state; " + Spelling.advice(name, known));
            }
            states.add(State.valueOf(name));
        }
        return states;
    }

    private static List<String> items(String list, String separator) {
        return Stream.of(list.split(separator)).filter(item -> !item.isEmpty()).toList();
    }
}
