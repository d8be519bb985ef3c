package dev.sluice.gateway.admin.dashboard;

import static java.util.Objects.requireNonNullElse;

import org.springframework.core.io.buffer.DataBufferLimitException;
import org.springframework.http.HttpStatus;
import org.springframework.util.MultiValueMap;
import org.springframework.web.server.ResponseStatusException;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** What a page has posted. A field that it left out is empty. */
record Form(MultiValueMap<String, String> fields) {

    static Mono<Form> of(ServerWebExchange exchange) {
        return exchange.getFormData()
                .map(Form::new)
                .onErrorMap(
                        DataBufferLimitException.class,
                        tooLarge -> new ResponseStatusException(
                                HttpStatus.CONTENT_TOO_LARGE, "That is too much text. A manifest may be 1 MiB."));
    }

    String get(String name) {
        return requireNonNullElse(fields.getFirst(name), "");
    }
}
