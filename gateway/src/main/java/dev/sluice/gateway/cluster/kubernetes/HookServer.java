package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNull;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.util.AttributeKey;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.StringUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;
import reactor.netty.http.server.HttpServerResponse;
import reactor.netty.resources.LoopResources;

/**
 * Holds kubelets' preStop calls. It needs no token: it changes nothing, and its answers are empty.
 *
 * <p>A kubelet takes a broken call for an answer. So this server has a thread of its own, and outlives the rest of a
 * gateway that stops.
 */
final class HookServer {
    private static final Logger log = LoggerFactory.getLogger(HookServer.class);
    private static final int MOST_CONNECTIONS = 10_000;
    private static final AttributeKey<Boolean> USED = AttributeKey.valueOf(HookServer.class, "used");
    private static final String AGAIN = "&again";

    /** Well below the ten at which a kubelet gives up. */
    private static final int MOST_REDIRECTS = 6;

    /** For a Service's endpoints to change on every node. */
    private static final Duration ENDPOINTS_LAG = Duration.ofSeconds(5);

    private final BiFunction<String, String, Mono<Void>> drained;
    private final Duration stopDelay;
    private final LoopResources loop = LoopResources.create("drain-hook", 1, true);
    private final AtomicInteger held = new AtomicInteger();
    private final DisposableServer server;
    private volatile boolean leaving;

    /** {@code drained} takes a pod's namespace and name, and completes when its call may be answered. */
    HookServer(KubernetesSettings.Hook settings, BiFunction<String, String, Mono<Void>> drained) {
        this.drained = drained;
        this.stopDelay = settings.service().isEmpty() ? Duration.ZERO : ENDPOINTS_LAG;
        server = HttpServer.create()
                .runOn(loop)
                .host(settings.bind())
                .port(settings.port())
                .maxConnections(MOST_CONNECTIONS)
                .idleTimeout(Duration.ofSeconds(10))
                .route(routes -> routes.get(DrainHook.path("{namespace}", "{pod}"), this::answer))
                .bindNow();
    }

    /** Accepts for as long as calls may still be sent here, and completes when it holds none. */
    Mono<Void> leave() {
        leaving = true;
        if (held.get() > 0) {
            log.info("Staying until the pods behind {} drain hooks have drained", held.get());
        }
        return Mono.delay(stopDelay)
                .then(noneHeld())
                .then(Mono.defer(() -> {
                    server.dispose();
                    return server.onDispose();
                }))
                .then(noneHeld())
                .then(Mono.defer(() -> loop.disposeLater(Duration.ZERO, Duration.ofSeconds(1))));
    }

    private Mono<Void> noneHeld() {
        return Flux.interval(Duration.ZERO, Duration.ofMillis(50))
                .takeWhile(tick -> held.get() > 0)
                .then();
    }

    /**
     * A kubelet repeats a call that breaks, but only if its connection had been used before. A redirect makes it such a
     * connection, so that another replica can take the call over when this one is killed.
     */
    private Mono<Void> answer(HttpServerRequest request, HttpServerResponse response) {
        int redirects = StringUtils.countOccurrencesOf(request.uri(), AGAIN);
        if (isFirstOnItsConnection(request) && redirects < MOST_REDIRECTS && !leaving) {
            return response.status(HttpResponseStatus.TEMPORARY_REDIRECT)
                    .header(HttpHeaderNames.LOCATION, response.fullPath() + "?" + AGAIN.repeat(redirects + 1))
                    .send();
        }
        held.incrementAndGet();
        return Mono.defer(() ->
                        drained.apply(requireNonNull(request.param("namespace")), requireNonNull(request.param("pod"))))
                .then(Mono.defer(response::send))
                .doFinally(signal -> held.decrementAndGet());
    }

    private static boolean isFirstOnItsConnection(HttpServerRequest request) {
        var first = new AtomicBoolean();
        request.withConnection(
                connection -> first.set(connection.channel().attr(USED).getAndSet(true) == null));
        return first.get();
    }
}
