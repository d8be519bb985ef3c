package dev.sluice.contract.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.core.Ordered;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebFilter;
import org.springframework.web.server.WebFilterChain;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;
import reactor.core.publisher.Mono;

/** Lets a request in only with the bearer token that its path calls for. Health alone is open, for probes. */
public final class TokenGuard implements WebFilter, Ordered {
    private static final String SCHEME = "Bearer ";
    private static final PathPattern HEALTH = PathPatternParser.defaultInstance.parse("/actuator/health/**");

    private final Links links;
    private final byte[] usualToken;
    private final Map<PathPattern, byte[]> exceptions = new LinkedHashMap<>();

    /** Guards every path with the token of {@code usual}. */
    public TokenGuard(Links links, Role usual) {
        this.links = links;
        this.usualToken = links.tokenOf(usual).getBytes(UTF_8);
    }

    /** Guards the paths that match with the token of {@code role} instead. */
    public TokenGuard except(String pattern, Role role) {
        exceptions.put(
                PathPatternParser.defaultInstance.parse(pattern),
                links.tokenOf(role).getBytes(UTF_8));
        return this;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, WebFilterChain chain) {
        ServerHttpRequest request = exchange.getRequest();
        if (HEALTH.matches(request.getPath()) || MessageDigest.isEqual(presented(request), expected(request))) {
            return chain.filter(exchange);
        }
        var refusal = new ErrorResponseException(
                HttpStatus.UNAUTHORIZED,
                ProblemDetail.forStatusAndDetail(
                        HttpStatus.UNAUTHORIZED,
                        "Send a valid token as 'Authorization: Bearer TOKEN'. With `sluice up` it is in the file"
                                + " 'token' in the data directory."),
                null);
        refusal.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        return Mono.error(refusal);
    }

    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }

    private byte[] expected(ServerHttpRequest request) {
        for (var exception : exceptions.entrySet()) {
            if (exception.getKey().matches(request.getPath())) {
                return exception.getValue();
            }
        }
        return usualToken;
    }

    private static byte[] presented(ServerHttpRequest request) {
        String header = request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return new byte[0];
        }
        return header.substring(SCHEME.length()).strip().getBytes(UTF_8);
    }
}
