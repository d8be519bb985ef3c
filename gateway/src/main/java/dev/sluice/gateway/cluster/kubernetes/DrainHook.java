package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.util.retry.Retry;

/**
 * Answers a kubelet's preStop call once the pod has drained; until then the app gets no SIGTERM. It needs no token: it
 * changes nothing, and its one answer is an empty 200.
 */
final class DrainHook {
    private static final Logger log = LoggerFactory.getLogger(DrainHook.class);
    private static final Duration LOOK_AGAIN = Duration.ofMillis(100);
    private static final int MOST_CONNECTIONS = 10_000;

    private final ClusterApi api;
    private final ClusterWatch watch;

    /** Apart from the threads that carry orders, so that callers with no token can't hold up a cold start. */
    private final Scheduler lookUps = Schedulers.newBoundedElastic(4, 1000, "drain-hook", 60, true);

    /**
     * Where the hook is.
     *
     * @param host an IP address at which kubelets reach the gateways, such as a ClusterIP; empty for no hook
     */
    @ConfigurationProperties("sluice.kubernetes.drain-hook")
    record Settings(
            @DefaultValue("") String host,
            @DefaultValue("8082") int port,
            @DefaultValue("0.0.0.0") String bind) {
        PreStop preStop() {
            return host.isEmpty()
                    ? new PreStop.Sleep("sluice.kubernetes.drain-hook.host is not set")
                    : new PreStop.Hook(host, port);
        }
    }

    DrainHook(ClusterApi api, ClusterWatch watch) {
        this.api = api;
        this.watch = watch;
    }

    static String path(String namespace, String pod) {
        return "/drained/" + namespace + "/" + pod;
    }

    Disposable listen(Settings settings) {
        DisposableServer server = HttpServer.create()
                .host(settings.bind())
                .port(settings.port())
                .maxConnections(MOST_CONNECTIONS)
                .idleTimeout(Duration.ofSeconds(10))
                .route(routes -> routes.get(
                        path("{namespace}", "{pod}"),
                        (request, response) -> drained(
                                requireNonNull(request.param("namespace")), requireNonNull(request.param("pod")))))
                .bindNow();
        return () -> {
            server.disposeNow();
            lookUps.dispose();
        };
    }

    private Mono<Void> drained(String namespace, String name) {
        return current(namespace, name)
                .filter(pod -> Deletion.of(pod).isPresent())
                .flatMapMany(pod -> Flux.interval(Duration.ZERO, LOOK_AGAIN).takeWhile(tick -> isHeld(pod)))
                .then();
    }

    /** The kubelet may hear of a deletion before the informer does, and it also calls when a liveness probe fails. */
    private Mono<Pod> current(String namespace, String name) {
        Optional<Pod> known = watch.pod(namespace, name);
        if (known.flatMap(Deletion::of).isPresent() || (known.isEmpty() && watch.isOpen())) {
            return Mono.justOrEmpty(known);
        }
        return Mono.defer(() -> Mono.justOrEmpty(api.pod(namespace, name)))
                .subscribeOn(lookUps)
                .retryWhen(Retry.fixedDelay(3, Duration.ofMillis(500)))
                .onErrorResume(error -> {
                    log.warn("Could not read a pod for its drain hook: {}", String.valueOf(error.getCause()));
                    return Mono.justOrEmpty(watch.pod(namespace, name));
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
