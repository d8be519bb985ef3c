package dev.sluice.gateway.admin;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.http.server.PathContainer;
import org.springframework.http.server.reactive.HttpHandler;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/**
 * A second, cleartext port for Sluice's own services and for probes, so that the admin door can have TLS and face the
 * outside. Both ports lead to the same filters and controllers, and this decides which paths each one has.
 */
@Component
@ConditionalOnProperty("sluice.internal-port")
final class InternalPort implements SmartLifecycle, WebFilter, Ordered {
    private static final PathPattern INTERNAL = PathPatternParser.defaultInstance.parse("/internal/**");
    private static final PathPattern ACTUATOR = PathPatternParser.defaultInstance.parse("/actuator/**");

    private final HttpServer settings;
    private final ObjectProvider<HttpHandler> application;
    private volatile @Nullable DisposableServer server;

    InternalPort(
            @Value("${server.address}") String address,
            @Value("${sluice.internal-port}") int port,
            ObjectProvider<HttpHandler> application) {
        this.settings = HttpServer.create().host(address).port(port);
        this.application = application;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        PathContainer path = exchange.getRequest().getPath().pathWithinApplication();
        return Mono.deferContextual(context -> {
            boolean cameHere = context.hasKey(InternalPort.class);
            return ACTUATOR.matches(path) || INTERNAL.matches(path) == cameHere
                    ? chain.filter(exchange)
                    : Mono.error(new ResponseStatusException(HttpStatus.NOT_FOUND, "This port has no such path."));
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    /** The listener marks its requests itself, since a request's own idea of its port can come from a header. */
    @Override
    public void start() {
        HttpHandler handler = application.getObject();
        server = settings.handle(new ReactorHttpHandlerAdapter((request, response) -> handler.handle(request, response)
                        .contextWrite(context -> context.put(InternalPort.class, true))))
                .bindNow();
    }

    @Override
    public void stop() {
        DisposableServer running = server;
        server = null;
        if (running != null) {
            running.disposeNow();
        }
    }

    @Override
    public boolean isRunning() {
        return server != null;
    }
}
