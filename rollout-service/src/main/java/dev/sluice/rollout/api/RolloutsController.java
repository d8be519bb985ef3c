package dev.sluice.rollout.api;

import dev.sluice.rollout.catalog.Catalog;
import dev.sluice.rollout.catalog.Registrar;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.progress.Canary;
import dev.sluice.rollout.progress.Policy;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.progress.Steering;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.service.ServiceStatus;
import dev.sluice.rollout.settings.Policies;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Intent;
import dev.sluice.rollout.verdict.Evidence;
import dev.sluice.rollout.verdict.SequentialTest;
import dev.sluice.rollout.verdict.Verdict;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** A service's rollouts, and the commands that steer them. */
@RestController
class RolloutsController {
    private static final String ROLLOUTS = Call.SERVICE + "/rollouts";

    private final Catalog catalog;
    private final Registrar registrar;
    private final Planner planner;

    /**
     * One rollout.
     *
     * @param actor whose change or command began it
     * @param effective where traffic goes now, if it is running
     * @param waitingFor what it does or waits for, if it is running
     */
    record RolloutView(
            int number,
            @Nullable String actor,
            Rollout.Phase phase,
            Rollout.Hold hold,
            String message,
            @Nullable String waitingFor,
            Instant startedAt,
            @Nullable Instant endedAt,
            Map<String, Integer> from,
            Map<String, Integer> intended,
            @Nullable Map<String, Integer> effective,
            @Nullable CanaryView canary) {}

    record CanaryView(
            String revision,
            String stable,
            List<Integer> steps,
            int step,
            long secondsAtStep,
            Verdict verdict,
            Map<String, TestView> tests) {}

    record TestView(SequentialTest.Count canary, SequentialTest.Count stable, double likelihoodRatio) {
        static TestView of(SequentialTest test) {
            return new TestView(test.canary(), test.stable(), test.ratio());
        }
    }

    RolloutsController(Catalog catalog, Registrar registrar, Policies policies) {
        this.catalog = catalog;
        this.registrar = registrar;
        this.planner = policies.planner();
    }

    @GetMapping(ROLLOUTS)
    Mono<Void> list(ServerWebExchange exchange) {
        var call = new Call(exchange);
        return call.answer(views(catalog.get(call.service())));
    }

    @PostMapping(ROLLOUTS + "/undo")
    Mono<Void> undo(ServerWebExchange exchange) {
        var call = new Call(exchange, "to", "dryRun");
        String to = call.parameter("to", "");
        return registrar
                .edit(
                        call.service(),
                        call.request(),
                        (editor, service) -> to.isEmpty()
                                ? editor.undo(service, null)
                                : editor.undo(catalog.getWith(service.id(), to), to))
                .flatMap(service -> call.answer(views(service)));
    }

    @PostMapping(ROLLOUTS + "/{command}")
    Mono<Void> steer(ServerWebExchange exchange, @PathVariable String command) {
        var call = new Call(exchange, "dryRun");
        List<String> known = Stream.of(Steering.Command.values())
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .toList();
        if (!known.contains(command)) {
            throw Refusal.badRequest("'" + command + "' is not a command; " + Spelling.advice(command, known));
        }
        var chosen = Steering.Command.valueOf(command.toUpperCase(Locale.ROOT));
        return registrar
                .edit(call.service(), call.request(), (editor, service) -> editor.steer(service, chosen))
                .flatMap(service -> call.answer(views(service)));
    }

    /** Newest first. */
    private Views.Items views(Service service) {
        Policy policy = planner.policy(service.manifest());
        List<RolloutView> views = service.status().rollouts().history().stream()
                .sorted(Comparator.comparingInt(Rollout::number).reversed())
                .map(rollout -> view(rollout, service.status(), policy))
                .toList();
        return Views.items("Rollout", views, null);
    }

    private static RolloutView view(Rollout rollout, ServiceStatus status, Policy policy) {
        Canary canary = rollout.canary();
        return new RolloutView(
                rollout.number(),
                rollout.actor(),
                rollout.phase(),
                rollout.hold(),
                rollout.message(),
                Condition.find(status.conditions(), Intent.ROUTES_READY)
                        .filter(condition -> rollout.running())
                        .map(Condition::message)
                        .orElse(null),
                rollout.startedAt(),
                rollout.endedAt(),
                rollout.course().from().percents(),
                rollout.course().to().percents(),
                rollout.running() ? status.route().shares().percents() : null,
                canary == null ? null : view(canary, rollout.course().to().of(canary.revision()), policy));
    }

    private static CanaryView view(Canary canary, int endPercent, Policy policy) {
        Evidence evidence = canary.evidence();
        return new CanaryView(
                canary.revision(),
                canary.stable(),
                policy.stepsUpTo(endPercent),
                canary.step(policy.stepsUpTo(endPercent)),
                (long) canary.heldSeconds(),
                evidence.verdict(policy.margins()),
                new TreeMap<>(Map.of(
                        "errors", TestView.of(evidence.errors()),
                        "median", TestView.of(evidence.median()),
                        "tail", TestView.of(evidence.tail()))));
    }
}
