package dev.sluice.gateway.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/** An app for a first request, in an image that the cluster already has. */
public final class Hello {
    static final String GREETING = "Hello from Sluice!\n";

    private Hello() {}

    public static void main(String[] args) throws IOException {
        byte[] greeting = GREETING.getBytes(UTF_8);
        var server = HttpServer.create(new InetSocketAddress(Integer.parseInt(System.getenv("PORT"))), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(200, greeting.length);
                exchange.getResponseBody().write(greeting);
            }
        });
        server.start();
    }
}
