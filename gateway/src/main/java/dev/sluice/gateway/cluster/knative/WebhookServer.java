package dev.sluice.gateway.cluster.knative;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Duration;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.http.server.HttpServerRequest;

/** The API server's way in. It needs no token: it stores nothing, and answers only about what it is sent. */
final class WebhookServer implements AutoCloseable {
    static final String PATH = "/review";

    /** A review holds an object twice, and the API server takes none above 3 MiB. */
    private static final int LARGEST_REVIEW = 7 << 20;

    private static final int MOST_CONNECTIONS = 256;

    private final DisposableServer server;

    WebhookServer(String address, int port, Certificates certificates, Admission admission) {
        server = HttpServer.create()
                .host(address)
                .port(port)
                .maxConnections(MOST_CONNECTIONS)
                .idleTimeout(Duration.ofMinutes(2))
                .requestTimeout(Duration.ofSeconds(Registration.TIMEOUT_SECONDS))
                .doOnChannelInit((observer, channel, peer) ->
                        channel.pipeline().addFirst(certificates.serving().tls().newHandler(channel.alloc())))
                .route(routes -> routes.post(
                        PATH,
                        (request, response) -> response.header("Content-Type", "application/json")
                                .sendString(
                                        body(request)
                                                .publishOn(Schedulers.boundedElastic())
                                                .flatMap(admission::answer),
                                        UTF_8)))
                .bindNow();
    }

    int port() {
        return server.port();
    }

    @Override
    public void close() {
        server.disposeNow();
    }

    private static Mono<String> body(HttpServerRequest request) {
        return DataBufferUtils.join(
                        request.receive().asByteArray().map(DefaultDataBufferFactory.sharedInstance::wrap),
                        LARGEST_REVIEW)
                .map(buffer -> buffer.toString(UTF_8));
    }
}
