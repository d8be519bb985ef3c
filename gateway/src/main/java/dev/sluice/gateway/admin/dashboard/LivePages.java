package dev.sluice.gateway.admin.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.access.Tokens;
import dev.sluice.gateway.admin.dashboard.api.Refused;
import dev.sluice.gateway.admin.dashboard.view.Charts;
import dev.sluice.gateway.admin.dashboard.view.Page;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/**
 * Serves a page, or at the same address a stream of its later states as server-sent events. A stream reads the API
 * again every two seconds, one reading at a time, so a slow browser skips states and piles nothing up.
 *
 * <p>Its events: {@code page} with new HTML, {@code same}, {@code stale} with why the API can't be read, and {@code
 * charts}.
 */
@Component
final class LivePages {
    private static final Duration PERIOD = Duration.ofSeconds(2);
    private static final Duration CHARTS_PERIOD = Duration.ofSeconds(5);
    private static final int MOST_STREAMS = 200;

    /** The browser then connects again, and so shows its cookie again. */
    private static final Duration LONGEST_STREAM = Duration.ofMinutes(10);

    private final Tokens tokens;
    private final AtomicInteger streams = new AtomicInteger();

    private record Update(String event, String data) {
        static final Update SAME = new Update("same", "");

        /** As a JSON string, since a line break in a user's text would otherwise end the field. */
        String text() {
            return "event:" + event + "\ndata:" + JsonMapper.shared().writeValueAsString(data) + "\n\n";
        }
    }

    LivePages(Tokens tokens) {
        this.tokens = tokens;
    }

    Mono<Void> serve(ServerWebExchange exchange, Caller caller, Supplier<Mono<Page>> page) {
        return serve(exchange, caller, page, Mono::empty);
    }

    Mono<Void> serve(
            ServerWebExchange exchange, Caller caller, Supplier<Mono<Page>> page, Supplier<Mono<Charts>> charts) {
        if (!exchange.getRequest().getHeaders().getAccept().contains(MediaType.TEXT_EVENT_STREAM)) {
            return orProblem(page).flatMap(shown -> Html.window(exchange, shown, caller, true));
        }
        Flux<Update> updates = Flux.merge(1, pages(page), charts(charts))
                .take(LONGEST_STREAM)
                .takeUntilOther(tokens.revocationOf(caller));
        return Mono.using(
                streams::incrementAndGet,
                open -> write(
                        exchange.getResponse(),
                        open > MOST_STREAMS
                                ? Flux.just(new Update("stale", MOST_STREAMS + " pages are being watched already."))
                                : updates),
                open -> streams.decrementAndGet());
    }

    static Mono<Page> orProblem(Supplier<Mono<Page>> page) {
        return Mono.defer(page).onErrorResume(Refused.class, refusal -> Mono.just(Page.of(refusal)));
    }

    /** Through an outage the browser keeps what it has, and says how old that is. */
    private static Flux<Update> pages(Supplier<Mono<Page>> page) {
        var sent = new AtomicReference<Update>();
        return repeated(
                orProblem(page).map(read -> {
                    if (read.model() instanceof Page.Problem problem && problem.passing()) {
                        return new Update("stale", problem.detail());
                    }
                    var update = new Update("page", Html.of(read.template(), read.model()));
                    return update.equals(sent.getAndSet(update)) ? Update.SAME : update;
                }),
                PERIOD);
    }

    private static Flux<Update> charts(Supplier<Mono<Charts>> charts) {
        Mono<Update> reading = Mono.defer(charts)
                .map(drawn -> new Update("charts", JsonMapper.shared().writeValueAsString(drawn)))
                .onErrorResume(Refused.class, refusal -> Mono.just(new Update("charts-stale", refusal.detail())));
        return repeated(reading, CHARTS_PERIOD).distinctUntilChanged();
    }

    private static Flux<Update> repeated(Mono<Update> reading, Duration period) {
        return Flux.interval(Duration.ZERO, period).onBackpressureLatest().concatMap(tick -> reading, 0);
    }

    private static Mono<Void> write(ServerHttpResponse response, Flux<Update> updates) {
        response.getHeaders().setContentType(MediaType.TEXT_EVENT_STREAM);
        // nginx would otherwise hold events back until its buffer is full.
        response.getHeaders().set("X-Accel-Buffering", "no");
        return response.writeAndFlushWith(updates.map(
                update -> Mono.just(response.bufferFactory().wrap(update.text().getBytes(UTF_8)))));
    }
}
