package dev.sluice.gateway.admin.dashboard;

import static java.util.stream.Collectors.toMap;

import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.api.Api;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import dev.sluice.gateway.admin.dashboard.view.Command;
import dev.sluice.gateway.admin.dashboard.view.Confirmation;
import dev.sluice.gateway.admin.dashboard.view.ServiceView;
import java.util.HashMap;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Asks before a command, and then passes it on. */
@RestController
@RequestMapping(ServiceView.PATH + "/confirm/{command}")
class CommandController {
    private final Api api;

    CommandController(Api api) {
        this.api = api;
    }

    @GetMapping
    Mono<Void> ask(
            ServerWebExchange exchange,
            Caller caller,
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable String command,
            @RequestParam String target) {
        Command chosen = command(command, target);
        return api.about(namespace, name, caller)
                .summary()
                .map(service -> new Confirmation(service, chosen, target, bounds(service, target), null))
                .flatMap(question -> Html.send(exchange, 200, Html.of("confirm", question)))
                .onErrorMap(Refused.class, Refused::asProblem);
    }

    @PostMapping
    Mono<Void> obey(
            ServerWebExchange exchange,
            Caller caller,
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable String command,
            @RequestParam String target) {
        Command chosen = command(command, target);
        Api.Calls calls = api.about(namespace, name, caller);
        return Mono.zip(calls.summary(), Form.of(exchange))
                .map(read -> new Confirmation(read.getT1(), chosen, target, bounds(read.getT2()), null))
                .flatMap(confirmed -> checkRollout(calls, confirmed)
                        .then(Mono.defer(() -> send(calls, confirmed)))
                        .then(Mono.defer(() -> Html.tell(exchange, "HX-Trigger", "obeyed")))
                        .onErrorResume(
                                Refused.class,
                                refusal -> Html.send(
                                        exchange,
                                        refusal.status() == 403 ? 403 : 422,
                                        Html.of("confirm", confirmed.refused(refusal)))))
                .onErrorMap(Refused.class, Refused::asProblem);
    }

    /** The API steers the newest rollout, which need not be the one that the person was asked about. */
    private static Mono<Void> checkRollout(Api.Calls calls, Confirmation confirmed) {
        if (!confirmed.command().steersRollout()) {
            return Mono.empty();
        }
        return calls.rollouts()
                .flatMapIterable(newestFirst -> newestFirst)
                .next()
                .filter(newest -> !confirmed.target().equals(Integer.toString(newest.number())))
                .flatMap(newest -> Mono.error(new Refused(
                        409,
                        "Rollout " + newest.number()
                                + " has begun meanwhile, so nothing was changed. Look at it first.")));
    }

    private static Mono<Void> send(Api.Calls calls, Confirmation confirmed) {
        String target = confirmed.target();
        return switch (confirmed.command()) {
            case PAUSE, RESUME, PROMOTE, ABORT, RETRY ->
                calls.steer(confirmed.command().key());
            case UNDO -> calls.undo(target);
            case SCALE -> calls.overrideScale(target, numbers(confirmed.fields()));
            case LIFT -> calls.liftOverride(target);
            case REPLACE -> calls.replacePod(target);
        };
    }

    /** What isn't a number goes as it is, for the API to refuse in its own words. */
    private static Map<String, Object> numbers(Map<String, String> fields) {
        Map<String, Object> numbers = new HashMap<>();
        fields.forEach((field, text) -> numbers.put(field, text.matches("-?\\d{1,18}") ? Long.valueOf(text) : text));
        return numbers;
    }

    private static Map<String, String> bounds(Form form) {
        return Confirmation.BOUNDS.stream()
                .filter(field -> !form.get(field).isBlank())
                .collect(toMap(field -> field, field -> form.get(field).strip()));
    }

    private static Map<String, String> bounds(Summary service, String revision) {
        return service.revision(revision)
                .map(share -> Map.of("minScale", "" + share.minScale(), "maxScale", "" + share.maxScale()))
                .orElse(Map.of());
    }

    private static Command command(String key, String target) {
        return Command.named(key)
                .filter(known -> target.matches("[a-z0-9][a-z0-9.-]{0,252}"))
                .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND, "There is no such command."));
    }
}
