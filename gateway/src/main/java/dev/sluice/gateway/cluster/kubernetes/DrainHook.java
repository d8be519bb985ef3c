package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Namespaces;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.retry.Retry;

/** Says when a kubelet's preStop call may be answered: once the pod has drained. Until then the app gets no SIGTERM. */
final class DrainHook implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(DrainHook.class);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);

    /** Not knowing is no reason to have an app signalled. Its kubelet ends the wait when the grace is over. */
    private static final Retry THROUGH_AN_OUTAGE =
            Retry.fixedDelay(240, Duration.ofMillis(500)).filter(error -> !(error instanceof ClusterApi.Refusal));

    private final ClusterApi api;
    private final ClusterWatch watch;
    private final Namespaces namespaces;

    /** Apart from the threads that carry orders, so that callers with no token can't hold up a cold start. */
    private final Scheduler lookUps = Schedulers.newBoundedElastic(4, 1000, "drain-hook-look-up", 60, true);

    DrainHook(ClusterApi api, ClusterWatch watch, Namespaces namespaces) {
        this.api = api;
        this.watch = watch;
        this.namespaces = namespaces;
    }

    static String path(String namespace, String pod) {
        return "/drained/" + namespace + "/" + pod;
    }

    Mono<Void> drained(String namespace, String name) {
        return current(namespace, name)
                .filter(pod -> Deletion.of(pod).isPresent())
                .flatMapMany(pod -> Flux.interval(Duration.ZERO, LOOK_AGAIN).takeWhile(tick -> isHeld(pod)))
                .then();
    }

    @Override
    public void close() {
        lookUps.dispose();
    }

    /** The kubelet may hear of a deletion before the informer does, and it also calls when a liveness probe fails. */
    private Mono<Pod> current(String namespace, String name) {
        return Mono.defer(() -> {
                    Optional<Pod> known = watch.pod(namespace, name);
                    boolean notOurs = known.isEmpty() && (watch.isOpen() || !namespaces.allows(namespace));
                    return notOurs || known.flatMap(Deletion::of).isPresent()
                            ? Mono.justOrEmpty(known)
                            : Mono.defer(() -> Mono.justOrEmpty(api.pod(namespace, name)))
                                    .subscribeOn(lookUps);
                })
                .retryWhen(THROUGH_AN_OUTAGE)
                .onErrorResume(error -> {
                    log.warn("Could not read a pod for its drain hook: {}", error.toString());
                    return Mono.empty();
                });
    }

    private boolean isHeld(Pod asked) {
        var meta = asked.getMetadata();
        Optional<Pod> latest = watch.pod(meta.getNamespace(), meta.getName())
                .filter(pod -> pod.getMetadata().getUid().equals(meta.getUid()));
        if (latest.isEmpty() && watch.isOpen()) {
            return false;
        }
        return latest.flatMap(Deletion::of)
                .or(() -> Deletion.of(asked))
                .orElseThrow()
                .isHeld(Instant.now());
    }
}
