package dev.sluice.rollout.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.YamlText;
import dev.sluice.contract.access.Grant;
import dev.sluice.rollout.catalog.Request;
import dev.sluice.rollout.catalog.Scope;
import dev.sluice.rollout.catalog.Selector;
import dev.sluice.rollout.input.Documents;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.service.Service;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.core.io.buffer.DataBufferUtils;
import org.springframework.http.ETag;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.InvalidMediaTypeException;
import org.springframework.http.MediaType;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import tools.jackson.databind.json.JsonMapper;

/** One call to the API: its parameters, its body whatever the Content-Type, and its answer as JSON or YAML. */
final class Call {
    static final String SERVICES = "/api/v1/namespaces/{namespace}/services";
    static final String SERVICE = SERVICES + "/{name}";

    static final JsonMapper JSON = JsonMapper.builder()
            .changeDefaultPropertyInclusion(usual -> usual.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    private final ServerWebExchange exchange;

    /** Refuses any other parameter, since a misspelt {@code dryRun} would otherwise be a real run. */
    Call(ServerWebExchange exchange, String... parameters) {
        this.exchange = exchange;
        for (String sent : exchange.getRequest().getQueryParams().keySet()) {
            if (!List.of(parameters).contains(sent)) {
                throw Refusal.badRequest("'" + sent + "' is not a parameter of this call; "
                        + Spelling.advice(sent, List.of(parameters)));
            }
        }
    }

    Grant caller() {
        return Grant.of(exchange.getRequest().getHeaders());
    }

    ServiceId service() {
        return new ServiceId(requireNonNull(variable("namespace")), requireNonNull(variable("name")));
    }

    Scope scope() {
        return new Scope(variable("namespace"), variable("name"), selector(), caller());
    }

    Selector selector() {
        return new Selector(parameter("labelSelector", ""));
    }

    String parameter(String name, String usual) {
        return requireNonNullElse(exchange.getRequest().getQueryParams().getFirst(name), usual);
    }

    /** A parameter without a value is on. */
    boolean flag(String name) {
        if (!exchange.getRequest().getQueryParams().containsKey(name)) {
            return false;
        }
        return switch (parameter(name, "").toLowerCase(Locale.ROOT)) {
            case "", "true", "1", "all" -> true;
            case "false", "0" -> false;
            default ->
                throw Refusal.badRequest("'" + name + "' must be true or false, not '" + parameter(name, "") + "'.");
        };
    }

    Request request() {
        return new Request(
                caller().name(), flag("dryRun"), versions(HttpHeaders.IF_MATCH), versions(HttpHeaders.IF_NONE_MATCH));
    }

    /** Delivered off the event loop, since reading a large manifest takes a while. */
    Mono<byte[]> body() {
        return DataBufferUtils.join(exchange.getRequest().getBody(), Documents.LARGEST_FILE)
                .map(buffer -> {
                    byte[] bytes = new byte[buffer.readableByteCount()];
                    buffer.read(bytes);
                    DataBufferUtils.release(buffer);
                    return bytes;
                })
                .defaultIfEmpty(new byte[0])
                .onErrorMap(
                        DataBufferLimitException.class,
                        tooLarge -> new Refusal(
                                HttpStatus.CONTENT_TOO_LARGE,
                                "The body is larger than 1 MiB. Split the file, or move its data to a ConfigMap."))
                .publishOn(Schedulers.boundedElastic());
    }

    /** The tag stands for what users write and not for the status, so it must never serve a cache. */
    Call tagged(Service service) {
        exchange.getResponse().getHeaders().setETag("\"" + service.definition().resourceVersion() + "\"");
        return this;
    }

    Mono<Void> answer(Object view) {
        return answer(HttpStatus.OK, view);
    }

    Mono<Void> answer(HttpStatus status, Object view) {
        boolean yaml = wantsYaml();
        var response = exchange.getResponse();
        response.setStatusCode(status);
        response.getHeaders().setCacheControl("no-store");
        response.getHeaders().setContentType(yaml ? MediaType.APPLICATION_YAML : MediaType.APPLICATION_JSON);
        Object shown = Redaction.forCaller(caller(), view);
        String text = yaml ? yaml(shown) : JSON.writeValueAsString(shown) + "\n";
        return response.writeWith(Mono.just(response.bufferFactory().wrap(text.getBytes(UTF_8))));
    }

    /** Each text is one or more whole server-sent events. */
    Mono<Void> stream(Flux<String> events) {
        var response = exchange.getResponse();
        response.getHeaders().setCacheControl("no-store");
        response.getHeaders().setContentType(MediaType.TEXT_EVENT_STREAM);
        return response.writeAndFlushWith(
                events.map(text -> Mono.just(response.bufferFactory().wrap(text.getBytes(UTF_8)))));
    }

    private boolean wantsYaml() {
        try {
            return exchange.getRequest().getHeaders().getAccept().stream()
                    .filter(type ->
                            type.getSubtype().endsWith("yaml") || type.isCompatibleWith(MediaType.APPLICATION_JSON))
                    .max(Comparator.comparingDouble(MediaType::getQualityValue).thenComparing(MediaType::isConcrete))
                    .filter(type -> type.getSubtype().endsWith("yaml"))
                    .isPresent();
        } catch (InvalidMediaTypeException unreadable) {
            return false;
        }
    }

    static String yaml(Object view) {
        return YamlText.of(JSON.readValue(JSON.writeValueAsBytes(view), Object.class));
    }

    /** A bare version counts as its entity tag, since quotes rarely survive a shell. */
    private List<String> versions(String header) {
        return exchange.getRequest().getHeaders().getOrEmpty(header).stream()
                .flatMap(value -> Stream.of(value.split(",", -1)))
                .map(tag -> ETag.create(tag.strip()).tag())
                .toList();
    }

    private @Nullable String variable(String name) {
        Map<String, String> variables =
                exchange.getAttributeOrDefault(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE, Map.of());
        return variables.get(name);
    }
}
