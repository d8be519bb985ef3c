package dev.sluice.gateway.admin.dashboard.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.link.Links;
import dev.sluice.contract.link.Role;
import dev.sluice.gateway.admin.access.Caller;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.client.reactive.ReactorClientHttpConnector;
import org.springframework.web.reactive.function.client.WebClient;
import org.springframework.web.util.UriUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.netty.http.client.HttpClient;
import tools.jackson.databind.json.JsonMapper;

/** A line to one neighbour's public REST API, on which every call is made as the person who is signed in. */
final class Line {
    private static final Duration READ_LIMIT = Duration.ofSeconds(4);
    private static final Duration WRITE_LIMIT = Duration.ofSeconds(60);
    private static final int LARGEST_ANSWER = 32 << 20;

    private final String name;
    private final String token;
    private final WebClient client;

    private record Problem(
            @Nullable String detail, @Nullable List<Refused.Violation> errors) {}

    Line(String name, Links links, HttpClient http) {
        this.name = name;
        this.token = links.tokenOf(Role.SERVICE);
        this.client = WebClient.builder()
                .clientConnector(new ReactorClientHttpConnector(http))
                .baseUrl(links.urlOf(name).toString())
                .codecs(codecs -> codecs.defaultCodecs().maxInMemorySize(LARGEST_ANSWER))
                .build();
    }

    /** The answer's JSON, off the event loop, or a {@link Refused}. Variables are encoded, and so stay values. */
    Mono<byte[]> get(Caller caller, String uri, Object... variables) {
        return exchange(caller, client.get().uri(uri, variables))
                .timeout(READ_LIMIT)
                .onErrorMap(Line::isSilence, failure -> new Refused(503, "The " + name + " service doesn't answer."));
    }

    /** With a {@code version}, the write succeeds only while the service still has it. */
    Mono<byte[]> write(Caller caller, HttpMethod method, String body, String version, String uri, Object... variables) {
        var request = client.method(method).uri(uri, variables).headers(headers -> {
            if (!version.isEmpty()) {
                headers.setIfMatch(UriUtils.encode(version, UTF_8));
            }
        });
        return exchange(caller, request.bodyValue(body.getBytes(UTF_8)))
                .timeout(WRITE_LIMIT)
                .onErrorMap(
                        Line::isSilence,
                        failure -> new Refused(
                                503, "The " + name + " service did not answer. Check whether the change was made."));
    }

    private Mono<byte[]> exchange(Caller caller, WebClient.RequestHeadersSpec<?> request) {
        return request.headers(headers -> {
                    headers.setBearerAuth(token);
                    headers.setAccept(List.of(MediaType.APPLICATION_JSON));
                    caller.identify(headers);
                })
                .exchangeToMono(response -> response.toEntity(byte[].class))
                .publishOn(Schedulers.boundedElastic())
                .map(answer -> {
                    byte[] body = requireNonNullElse(answer.getBody(), new byte[0]);
                    if (answer.getStatusCode().isError()) {
                        Problem problem = JsonMapper.shared().readValue(body, Problem.class);
                        throw new Refused(
                                answer.getStatusCode().value(),
                                requireNonNullElse(
                                        problem.detail, answer.getStatusCode().toString()),
                                requireNonNullElse(problem.errors, List.of()));
                    }
                    return body;
                });
    }

    private static boolean isSilence(Throwable failure) {
        return !(failure instanceof Refused);
    }
}
