package dev.sluice.gateway.cluster;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The runtime over HTTP: the feed and commands for the autoscaler, and logs for people. */
@RestController
class PodsController {
    private static final int MOST_LINES = 10_000;
    private static final Fault NO_HPA = new Fault(
            Fault.Kind.UNSUPPORTED,
            "UnsupportedByRuntime",
            "The class hpa.autoscaling.knative.dev needs Kubernetes, and this Sluice runs without."
                    + " Remove autoscaling.knative.dev/class, and scale on concurrency or rps.");

    private final PodRuntime runtime;
    private final PodBoard board;

    PodsController(PodRuntime runtime, PodBoard board) {
        this.runtime = runtime;
        this.board = board;
    }

    @GetMapping(Pod.FEED)
    Flux<ServerSentEvent<String>> pods() {
        return board.events();
    }

    @GetMapping(Hpa.Count.FEED)
    Flux<ServerSentEvent<String>> hpaCounts() {
        return board.hpaCounts().events();
    }

    @PostMapping(PodSetOrder.PATH)
    Mono<PodSetOrder.Receipt> order(@RequestBody PodSetOrder order) {
        if (order.hpa() != null && !runtime.hasHpas()) {
            return Mono.just(new PodSetOrder.Receipt(List.of(), NO_HPA));
        }
        board.setAwaited(order.revision(), order.awaited());
        return offLoop(() -> runtime.order(order));
    }

    @DeleteMapping(Pod.PATH)
    Mono<ResponseEntity<Void>> stop(
            @PathVariable String namespace, @PathVariable String name, @PathVariable String uid) {
        return offLoop(() -> {
            runtime.stop(namespace, name, uid);
            return ResponseEntity.noContent().build();
        });
    }

    @PostMapping(Placement.ENDED_PATH)
    Mono<Boolean> hasEnded(@RequestBody Placement placement) {
        return offLoop(() -> runtime.hasEnded(placement));
    }

    @GetMapping("/api/v1/namespaces/{namespace}/services/{name}/pods/{pod}/logs")
    Mono<ResponseEntity<String>> logs(
            @PathVariable String namespace,
            @PathVariable String name,
            @PathVariable String pod,
            @RequestParam(required = false) @Nullable String container,
            @RequestParam(defaultValue = "1000") int tailLines,
            @RequestParam(defaultValue = "") String after) {
        if (tailLines < 1 || tailLines > MOST_LINES) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "tailLines must be from 1 to " + MOST_LINES + ", not " + tailLines + ".");
        }
        var service = new ServiceId(namespace, name);
        String named = container == null || container.isEmpty() ? null : container;
        return offLoop(() -> runtime.logs(service, pod, named, tailLines, after)
                .map(PodsController::answer)
                .orElseThrow(() -> new ResponseStatusException(
                        HttpStatus.NOT_FOUND, "Service " + service + " has no pod '" + pod + "'.")));
    }

    private static ResponseEntity<String> answer(LogPage page) {
        var answer = ResponseEntity.ok()
                .header("Content-Type", "text/plain;charset=UTF-8")
                .header("X-Content-Type-Options", "nosniff")
                .header("Sluice-Log-Position", page.position());
        return (page.gap() ? answer.header("Sluice-Log-Gap", "true") : answer).body(page.text());
    }

    private static <T> Mono<T> offLoop(Callable<T> call) {
        return Mono.fromCallable(call).subscribeOn(Schedulers.boundedElastic());
    }
}
