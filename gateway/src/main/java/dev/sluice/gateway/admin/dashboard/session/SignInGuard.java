package dev.sluice.gateway.admin.dashboard.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import reactor.core.publisher.Mono;

/** Makes the session's caller the request's principal, and sends everyone else to sign in. */
public record SignInGuard(Sessions sessions) implements WebFilter {
    public static final String SIGN_IN = "/ui/sign-in";

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        String path = exchange.getRequest().getPath().value();
        if (path.equals(SIGN_IN) || path.startsWith("/ui/assets/")) {
            return chain.filter(exchange);
        }
        return sessions.callerOf(exchange)
                .map(caller -> chain.filter(
                        exchange.mutate().principal(Mono.just(caller)).build()))
                .orElseGet(() -> turnAway(exchange));
    }

    /** A script can't follow a redirect to a page, so it is told, and loads its own address again. */
    private static Mono<Void> turnAway(ServerWebExchange exchange) {
        ServerHttpRequest request = exchange.getRequest();
        ServerHttpResponse response = exchange.getResponse();
        if (request.getHeaders().getAccept().contains(MediaType.TEXT_EVENT_STREAM)) {
            response.getHeaders().setContentType(MediaType.TEXT_EVENT_STREAM);
            return response.writeWith(
                    Mono.just(response.bufferFactory().wrap("event:signed-out\ndata:\n\n".getBytes(UTF_8))));
        }
        if (request.getHeaders().containsHeader("HX-Request")) {
            return Mono.error(new ResponseStatusException(
                    HttpStatus.UNAUTHORIZED,
                    "You are signed out, so nothing was changed. Sign in again in a new tab."));
        }
        String query = request.getURI().getRawQuery();
        String next = request.getPath().value() + (query == null ? "" : "?" + query);
        response.setStatusCode(HttpStatus.SEE_OTHER);
        response.getHeaders().set(HttpHeaders.LOCATION, SIGN_IN + "?next=" + URLEncoder.encode(next, UTF_8));
        return response.setComplete();
    }
}
