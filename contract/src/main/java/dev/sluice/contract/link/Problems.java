package dev.sluice.contract.link;

import java.net.URI;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.ProblemDetail;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.ErrorResponse;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.server.WebExceptionHandler;
import reactor.core.publisher.Mono;
import reactor.netty.channel.AbortedException;
import tools.jackson.databind.json.JsonMapper;

/** Answers every error, from a filter or a controller and whatever the caller accepts, as RFC 9457 asks. */
final class Problems implements WebExceptionHandler, Ordered {
    private static final Logger log = LoggerFactory.getLogger(Problems.class);

    private final JsonMapper json;

    Problems(JsonMapper json) {
        this.json = json;
    }

    @Override
    public Mono<Void> handle(ServerWebExchange exchange, Throwable error) {
        ServerHttpResponse response = exchange.getResponse();
        if (response.isCommitted() || error instanceof AbortedException) {
            return Mono.error(error);
        }
        String path = exchange.getRequest().getPath().value();
        ProblemDetail problem;
        if (error instanceof ErrorResponse known) {
            problem = known.getBody();
            response.getHeaders().putAll(known.getHeaders());
        } else {
            log.error("{} {} failed", exchange.getRequest().getMethod(), path, error);
            problem = ProblemDetail.forStatusAndDetail(
                    HttpStatus.INTERNAL_SERVER_ERROR, "This is a fault in Sluice. The service's log has the cause.");
        }
        problem.setInstance(URI.create(path));
        response.setRawStatusCode(problem.getStatus());
        response.getHeaders().setContentType(MediaType.APPLICATION_PROBLEM_JSON);
        return response.writeWith(Mono.just(response.bufferFactory().wrap(json.writeValueAsBytes(problem))));
    }

    /** Ahead of Spring Boot's own handler. */
    @Override
    public int getOrder() {
        return -2;
    }
}
