package dev.sluice.gateway.admin;

import dev.sluice.gateway.admin.access.Caller;
import io.github.resilience4j.circuitbreaker.CallNotPermittedException;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import java.net.ConnectException;
import java.net.UnknownHostException;
import org.springframework.cloud.gateway.filter.GatewayFilter;
import org.springframework.cloud.gateway.filter.GatewayFilterChain;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/**
 * Swaps the caller's token for the service token and their grant, and passes the call through the neighbour's breaker.
 * The chain that it guards ends with the response's head, so a long watch holds no permit and is not a slow call.
 */
final class NeighbourCall implements GatewayFilter {
    private final String token;
    private final CircuitBreaker breaker;

    NeighbourCall(String token, CircuitBreaker breaker) {
        this.token = token;
        this.breaker = breaker;
    }

    @Override
    public Mono<Void> filter(ServerWebExchange exchange, GatewayFilterChain chain) {
        return exchange.<Caller>getPrincipal()
                .single()
                .flatMap(caller -> chain.filter(onBehalfOf(caller, exchange))
                        .transformDeferred(CircuitBreakerOperator.of(breaker))
                        .onErrorMap(this::unavailable));
    }

    private ServerWebExchange onBehalfOf(Caller caller, ServerWebExchange exchange) {
        return exchange.mutate()
                .request(request -> request.headers(headers -> {
                    // A proxy drops the headers that Connection names, which could be the one that limits the caller.
                    headers.remove(HttpHeaders.CONNECTION);
                    headers.remove(HttpHeaders.UPGRADE);
                    headers.remove(HttpHeaders.COOKIE);
                    headers.setBearerAuth(token);
                    caller.identify(headers);
                }))
                .build();
    }

    private ErrorResponseException unavailable(Throwable cause) {
        boolean unsent = cause instanceof CallNotPermittedException
                || cause instanceof ConnectException
                || cause instanceof UnknownHostException;
        String detail = unsent
                ? "The %s service can't be reached, so nothing was changed. Try again shortly."
                : "The %s service did not answer. If this was a change, check whether it was made.";
        var problem = new ErrorResponseException(
                HttpStatus.SERVICE_UNAVAILABLE,
                ProblemDetail.forStatusAndDetail(HttpStatus.SERVICE_UNAVAILABLE, detail.formatted(breaker.getName())),
                cause);
        problem.getHeaders().set(HttpHeaders.RETRY_AFTER, "1");
        return problem;
    }
}
