package dev.sluice.contract.link;

import dev.sluice.contract.leader.Leadership;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.github.resilience4j.reactor.circuitbreaker.operator.CircuitBreakerOperator;
import java.net.URI;
import java.time.Duration;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.http.codec.ServerSentEvent;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.resources.ConnectionProvider;

/** Another of Sluice's services. Commands to it carry a token, have a time limit and pass a circuit breaker. */
public final class Neighbour {
    private static final Duration COMMAND_LIMIT = Duration.ofSeconds(10);
    private static final int LARGEST_MESSAGE = 64 << 20;
    private static final ParameterizedTypeReference<ServerSentEvent<String>> EVENT =
            new ParameterizedTypeReference<>() {};
    private static final ConnectionProvider CONNECTIONS = ConnectionProvider.builder("neighbours")
            .maxConnections(64)
            .pendingAcquireMaxCount(20_000)
            // So that nobody stays for good with a replica that a partition has cut off from its lease.
            .maxLifeTime(Duration.ofSeconds(10))
            .build();

    private final WebClient client;
    private final CircuitBreaker breaker;

    public Neighbour(URI url, String token, CircuitBreaker breaker) {
        this.breaker = breaker;
        this.client = WebClient.builder()
                .baseUrl(url.toString())
                .clientConnector(new ReactorClientHttpConnector(followingMoves(HttpClient.create(CONNECTIONS))))
                .defaultHeaders(headers -> headers.setBearerAuth(token))
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(LARGEST_MESSAGE))
                .build();
    }

    private Neighbour(WebClient client, CircuitBreaker breaker) {
        this.client = client;
        this.breaker = breaker;
    }

    /** The same neighbour for a leader, whose calls it refuses once it has heard from a later one. */
    public Neighbour calledBy(Leadership leader) {
        return new Neighbour(
                client.mutate()
                        .defaultRequest(request -> request.header(Leadership.HEADER, Long.toString(leader.epoch())))
                        .build(),
                breaker);
    }

    /** Docker's answers are good for ten minutes, though a container that restarts may get another address. */
    public static HttpClient followingMoves(HttpClient client) {
        return client.resolver(dns -> dns.cacheMaxTimeToLive(Duration.ofSeconds(1)));
    }

    /** Sends JSON. Use {@code Void.class} where the answer has no body. */
    public <T> Mono<T> post(String path, Object body, Class<T> answer) {
        return guard(client.post()
                .uri(path)
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(body)
                .retrieve()
                .bodyToMono(answer));
    }

    public Mono<Void> delete(String path, Object... variables) {
        return guard(client.delete().uri(path, variables).retrieve().bodyToMono(Void.class));
    }

    /** A feed's events. They pass no breaker: a follower is one connection, and paces its own reconnects. */
    public Flux<ServerSentEvent<String>> events(String path) {
        return client.get()
                .uri(path)
                .accept(MediaType.TEXT_EVENT_STREAM)
                .retrieve()
                .bodyToFlux(EVENT);
    }

    private <T> Mono<T> guard(Mono<T> call) {
        return call.timeout(COMMAND_LIMIT).transformDeferred(CircuitBreakerOperator.of(breaker));
    }

    @Override
    public String toString() {
        return breaker.getName();
    }
}
