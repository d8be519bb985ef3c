package dev.sluice.contract.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.access.Permissions;
import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/**
 * Lets a request in only with the bearer token that its path calls for, and within the grant of the person that it is
 * made for. Health alone is open, for probes.
 */
public final class TokenGuard implements WebFilter, Ordered {
    private static final PathPattern HEALTH = PathPatternParser.defaultInstance.parse("/actuator/health/**");
    private static final PathPattern METRICS = PathPatternParser.defaultInstance.parse("/actuator/prometheus");

    private final Links links;
    private final String usualToken;
    private final Map<PathPattern, String> exceptions = new LinkedHashMap<>();

    /** Guards every path with the token of {@code usual}. */
    public TokenGuard(Links links, Role usual) {
        this.links = links;
        this.usualToken = links.tokenOf(usual);
    }

    /** Guards the paths that match with the token of {@code role} instead. */
    public TokenGuard except(String pattern, Role role) {
        exceptions.put(PathPatternParser.defaultInstance.parse(pattern), links.tokenOf(role));
        return this;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (HEALTH.matches(request.getPath()) || isScrape(request)) {
            return chain.filter(exchange);
        }
        if (!carries(request, expected(request))) {
            return Mono.error(Bearer.refusal(Bearer.ADVICE));
        }
        return Mono.defer(() -> {
            Permissions.check(Grant.of(request.getHeaders()), request);
            return chain.filter(exchange);
        });
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private boolean isScrape(ServerHttpRequest request) {
        String token = links.token().get(Role.METRICS.key());
        return token != null && METRICS.matches(request.getPath()) && carries(request, token);
    }

    private String expected(ServerHttpRequest request) {
        for (var exception : exceptions.entrySet()) {
            if (exception.getKey().matches(request.getPath())) {
                return exception.getValue();
            }
        }
        return usualToken;
    }

    private static boolean carries(ServerHttpRequest request, String token) {
        return MessageDigest.isEqual(Bearer.tokenOf(request).getBytes(UTF_8), token.getBytes(UTF_8));
    }
}
