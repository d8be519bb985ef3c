package dev.sluice.bench;

import reactor.netty.http.server.HttpServer;

/** An app that sends each WebSocket message back. */
public final class Echo {
    private Echo() {}

    public static void main(String[] args) {
        HttpServer.create()
                .host("127.0.0.1")
                .port(Integer.parseInt(System.getenv("PORT")))
                .route(routes ->
                        routes.ws("/", (in, out) -> out.send(in.receive().retain())))
                .bindNow()
                .onDispose()
                .block();
    }
}
