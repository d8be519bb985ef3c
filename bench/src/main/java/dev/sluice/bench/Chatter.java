package dev.sluice.bench;

import java.time.Duration;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;

/** Bounces a message off {@link Echo} on each of 64 WebSockets, and prints how often. Takes ADDRESS HOST SECONDS. */
public final class Chatter {
    private static final int SOCKETS = 64;

    private Chatter() {}

    public static void main(String[] args) {
        var client = HttpClient.newConnection()
                .headers(headers -> headers.set("Host", args[1]))
                .websocket()
                .uri("ws://" + args[0] + "/");
        Flux<String> echoes = client.handle((in, out) -> {
            var heard = in.receive().asString().share();
            return Flux.merge(
                            heard,
                            out.sendString(heard.startWith("Hello World!"))
                                    .then()
                                    .cast(String.class))
                    .concatWith(Mono.error(() -> new IllegalStateException("a socket was closed")));
        });
        System.out.println(Flux.range(0, SOCKETS)
                .flatMap(socket -> echoes)
                .take(Duration.ofSeconds(Long.parseLong(args[2])))
                .count()
                .block());
    }
}
