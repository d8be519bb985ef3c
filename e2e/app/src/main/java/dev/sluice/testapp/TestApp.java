package dev.sluice.testapp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An app that is as slow or as broken as a test needs. It has no SIGTERM handling.
 *
 * <p>Its environment: {@code TEXT} is its answer; {@code START_MILLIS} delays listening; with {@code WARM} it first answers itself once; {@code WORKERS} is how many
 * requests it really works on at once; it exits with 3 at its start unless the {@code tcp://} address {@code NEEDS}
 * takes a connection; it fails {@code FAIL_PERCENT} of its requests; and it appends each request's {@code id} to {@code JOURNAL}, a file or a {@code tcp://} address.
 * {@code BIND} is the address that it listens on. With {@code GRPC} it speaks only that, and answers with its pod's name.
 *
 * <p>Its paths: {@code /env}, {@code /headers}, {@code /echo}, {@code /file?path=}, {@code /grpc?to=HOST} (calls
 * that service over one lasting connection), {@code /exit}, {@code /health} (logged; {@code
 * /health?status=503} sets what later calls get), and any other, which takes {@code sleep}, {@code status} and {@code
 * id}. Response headers give the revision, the pod, the process and the requests in flight.
 */
public final class TestApp {
    private static final AtomicInteger inFlight = new AtomicInteger();
    private static final AtomicInteger health = new AtomicInteger(200);
    private static final Semaphore workers = new Semaphore(Integer.parseInt(setting("WORKERS", "100000")), true);

    private static final Map<String, Grpc> channels = new HashMap<>();

    private TestApp() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (!isThere(setting("NEEDS", ""))) {
            System.err.println("cannot reach the database");
            System.exit(3);
        }
        System.setProperty("sun.net.httpserver.nodelay", "true");
        long startMillis = Long.parseLong(setting("START_MILLIS", "0"));
        if (setting("WARM", "false").equals("true")) {
            warmUp();
        }
        Thread.sleep(startMillis);
        int port = Integer.parseInt(setting("PORT", "8080"));
        if (setting("GRPC", "false").equals("true")) {
            Grpc.serve(port, setting("HOSTNAME", ""));
            return;
        }
        boolean inPod = System.getenv("KUBERNETES_SERVICE_HOST") != null
                || ProcessHandle.current().pid() == 1;
        HttpServer server =
                HttpServer.create(new InetSocketAddress(setting("BIND", inPod ? "0.0.0.0" : "127.0.0.1"), port), 1024);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", TestApp::serve);
        server.start();
        System.out.println("listening at " + System.currentTimeMillis());
    }

    /** A JVM's first answer takes half a second of CPU, which a pod of a stated capacity must have behind it. */
    private static void warmUp() throws IOException {
        HttpServer rehearsal = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1);
        rehearsal.createContext("/", TestApp::serve);
        rehearsal.start();
        try (var socket = new Socket(
                InetAddress.getLoopbackAddress(), rehearsal.getAddress().getPort())) {
            socket.getOutputStream().write("POST /?sleep=0 HTTP/1.0\r\nContent-Length: 1\r\n\r\n1".getBytes(UTF_8));
            socket.getInputStream().readAllBytes();
        }
        rehearsal.stop(0);
    }

    private static boolean isThere(String needed) {
        if (needed.isEmpty()) {
            return true;
        }
        URI address = URI.create(needed);
        try (var socket = new Socket(address.getHost(), address.getPort())) {
            return socket.isConnected();
        } catch (IOException refused) {
            return false;
        }
    }

    private static void serve(HttpExchange exchange) throws IOException {
        Map<String, String> query = query(exchange);
        var headers = exchange.getResponseHeaders();
        headers.set("X-Revision", setting("K_REVISION", ""));
        headers.set("X-Pod", setting("HOSTNAME", ""));
        headers.set("X-Pid", Long.toString(ProcessHandle.current().pid()));
        try (exchange) {
            switch (exchange.getRequestURI().getPath()) {
                case "/env" -> answer(exchange, 200, lines(System.getenv()));
                case "/headers" -> answer(exchange, 200, lines(exchange.getRequestHeaders()));
                case "/file" -> answer(exchange, 200, Files.readString(Path.of(query.getOrDefault("path", ""))));
                case "/grpc" -> answer(exchange, 200, callOverGrpc(query.getOrDefault("to", "")));
                case "/exit" -> Runtime.getRuntime().halt(Integer.parseInt(query.getOrDefault("code", "1")));
                case "/echo" -> {
                    exchange.sendResponseHeaders(200, 0);
                    exchange.getRequestBody().transferTo(exchange.getResponseBody());
                }
                case "/health" -> {
                    System.out.println("probed at " + System.currentTimeMillis());
                    int status = health.get();
                    health.set(Integer.parseInt(query.getOrDefault("status", Integer.toString(status))));
                    answer(exchange, status, "health\n");
                }
                default -> work(exchange, query);
            }
        }
    }

    private static synchronized String callOverGrpc(String host) throws IOException {
        if (!channels.containsKey(host)) {
            channels.put(host, Grpc.connect(host));
        }
        return Objects.requireNonNull(channels.get(host)).call(host);
    }

    private static void work(HttpExchange exchange, Map<String, String> query) throws IOException {
        exchange.getResponseHeaders().set("X-In-Flight", Integer.toString(inFlight.incrementAndGet()));
        workers.acquireUninterruptibly();
        try {
            exchange.getRequestBody().readAllBytes();
            String journal = setting("JOURNAL", "");
            if (!journal.isEmpty() && query.containsKey("id")) {
                append(journal, query.get("id") + "\n");
            }
            Thread.sleep(Long.parseLong(query.getOrDefault("sleep", "0")));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            workers.release();
            inFlight.decrementAndGet();
        }
        boolean fails = ThreadLocalRandom.current().nextInt(100) < Integer.parseInt(setting("FAIL_PERCENT", "0"));
        answer(
                exchange,
                fails ? 500 : Integer.parseInt(query.getOrDefault("status", "200")),
                setting("TEXT", "ok") + "\n");
    }

    private static void append(String journal, String line) throws IOException {
        if (!journal.startsWith("tcp://")) {
            Files.writeString(Path.of(journal), line, CREATE, APPEND);
            return;
        }
        URI address = URI.create(journal);
        try (var socket = new Socket(address.getHost(), address.getPort())) {
            socket.getOutputStream().write(line.getBytes(UTF_8));
            // The reader hangs up once it has noted the line.
            socket.getInputStream().readAllBytes();
        }
    }

    private static void answer(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
    }

    private static Map<String, String> query(HttpExchange exchange) {
        Map<String, String> values = new HashMap<>();
        String query = exchange.getRequestURI().getQuery();
        for (String pair : query == null ? new String[0] : query.split("&")) {
            String[] parts = pair.split("=", 2);
            values.put(parts[0], parts[parts.length - 1]);
        }
        return values;
    }

    private static String lines(Map<String, ?> values) {
        var text = new StringBuilder();
        new TreeMap<>(values).forEach((name, value) -> text.append(name + "=" + value + "\n"));
        return text.toString();
    }

    private static String setting(String name, String otherwise) {
        return System.getenv().getOrDefault(name, otherwise);
    }
}
