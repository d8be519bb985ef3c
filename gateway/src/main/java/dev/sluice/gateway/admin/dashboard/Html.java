package dev.sluice.gateway.admin.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.dashboard.view.Page;
import dev.sluice.gateway.admin.dashboard.view.Window;
import gg.jte.Content;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Mono;

/** Renders the templates, which the build has compiled. They escape all that they are given. */
final class Html {
    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);

    private Html() {}

    static String of(String template, Object model) {
        var output = new StringOutput();
        TEMPLATES.render(template + ".jte", model, output);
        return output.toString();
    }

    /** The page in the frame that all pages share. */
    static Mono<Void> window(ServerWebExchange exchange, Page page, @Nullable Caller caller, boolean live) {
        Content main = output -> TEMPLATES.render(page.template() + ".jte", page.model(), output);
        return send(exchange, page.status(), of("window", new Window(page.title(), caller, live, main)));
    }

    static Mono<Void> send(ServerWebExchange exchange, int status, String html) {
        ServerHttpResponse response = exchange.getResponse();
        response.setRawStatusCode(status);
        response.getHeaders().setContentType(new MediaType(MediaType.TEXT_HTML, UTF_8));
        return response.writeWith(Mono.just(response.bufferFactory().wrap(html.getBytes(UTF_8))));
    }

    /** Answers htmx with a header that tells it what to do next. */
    static Mono<Void> tell(ServerWebExchange exchange, String header, String value) {
        exchange.getResponse().setStatusCode(HttpStatus.NO_CONTENT);
        exchange.getResponse().getHeaders().set(header, value);
        return exchange.getResponse().setComplete();
    }
}
