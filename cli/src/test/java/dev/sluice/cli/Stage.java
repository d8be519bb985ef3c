package dev.sluice.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.cli.terminal.Screen;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** A door that answers as a test tells it to, for what a real Sluice can't be made to do, and the command before it. */
final class Stage implements AutoCloseable {
    static final String SHOP = "/api/v1/namespaces/default/services/shop";

    final Map<String, String> environment = new HashMap<>();
    final List<String> tokensSeen = new CopyOnWriteArrayList<>();
    Screen screen;

    private final HttpServer server;
    private final Map<String, Reply> replies = new ConcurrentHashMap<>();

    interface Reply {
        void to(HttpExchange exchange) throws IOException;
    }

    record Run(int exitCode, String out, String err) {}

    Stage() throws IOException {
        this(HttpServer.create(), "http");
    }

    Stage(HttpServer server, String scheme) throws IOException {
        this.server = server;
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getRequestBody().readAllBytes();
                tokensSeen.add(exchange.getRequestHeaders().getFirst("Authorization"));
                replies.getOrDefault(exchange.getRequestURI().getPath(), json("{\"items\": []}"))
                        .to(exchange);
            }
        });
        server.start();
        environment.put("SLUICE_URL", scheme + "://127.0.0.1:" + port());
        environment.put("SLUICE_TOKEN", "a-token");
    }

    static Reply json(String body) {
        return reply(200, body);
    }

    static Reply reply(int status, String body) {
        return exchange -> {
            byte[] bytes = body.getBytes(UTF_8);
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        };
    }

    static String shop(String ready, String message) {
        return """
                {"metadata": {"name": "shop", "namespace": "default", "uid": "u", "generation": 1},
                 "status": {"observedGeneration": 1, "url": "http://shop.example.com",
                   "conditions": [{"type": "Ready", "status": "%s", "message": "%s"}]}}
                """.formatted(ready, message);
    }

    int port() {
        return server.getAddress().getPort();
    }

    /** In turn, and the last from then on. */
    void answers(String path, Reply... turns) {
        var turn = new AtomicInteger();
        replies.put(path, exchange -> turns[Math.min(turn.getAndIncrement(), turns.length - 1)].to(exchange));
    }

    Run run(String... arguments) {
        var out = new StringWriter();
        var err = new StringWriter();
        var in = new ByteArrayInputStream("a manifest".getBytes(UTF_8));
        int exitCode = Sluice.run(arguments, environment, in, new PrintWriter(out), new PrintWriter(err), screen);
        return new Run(exitCode, out.toString(), err.toString());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
