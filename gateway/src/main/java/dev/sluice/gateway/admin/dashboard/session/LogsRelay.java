package dev.sluice.gateway.admin.dashboard.session;

import org.springframework.http.HttpMethod;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Turns a page's request for a pod's log into the API's call, with the session's token. The gateway's other half serves
 * that call, so this comes before the API's own guard, which then judges it like any other.
 */
public record LogsRelay(BrowserGuard guard, Sessions sessions) implements WebFilter {
    private static final PathPattern LOGS =
            PathPatternParser.defaultInstance.parse("/ui/namespaces/*/services/*/pods/*/logs");

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (!request.getMethod().equals(HttpMethod.GET) || !LOGS.matches(request.getPath())) {
            return chain.filter(exchange);
        }
        return guard.filter(
                exchange,
                guarded -> chain.filter(guarded.mutate()
                        .request(call -> call.path(request.getPath().value().replaceFirst("/[^/]+", "/api/v1"))
                                .headers(headers -> headers.setBearerAuth(
                                        sessions.tokenOf(guarded).orElse(""))))
                        .build()));
    }
}
