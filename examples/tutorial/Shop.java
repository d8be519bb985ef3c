import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The tutorial's app. An order takes 100 ms, and FAIL_PERCENT of them fail. SIGTERM ends it at once. */
class Shop {
    private static final String VERSION = System.getenv("VERSION");
    private static final int FAIL_PERCENT = Integer.parseInt(System.getenv().getOrDefault("FAIL_PERCENT", "0"));

    public static void main(String[] args) throws IOException {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        int port = Integer.parseInt(System.getenv("PORT"));
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 1024);
        server.setExecutor(Executors.newCachedThreadPool());
        server.createContext("/", Shop::order);
        server.start();
        System.out.println(VERSION + " is open");
    }

    private static void order(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            LockSupport.parkNanos(100_000_000);
            boolean fails = ThreadLocalRandom.current().nextInt(100) < FAIL_PERCENT;
            if (fails) {
                System.out.println(VERSION + " dropped an order");
            }
            byte[] answer = ("shop " + VERSION + (fails ? " failed\n" : "\n")).getBytes(StandardCharsets.UTF_8);
            exchange.sendResponseHeaders(fails ? 500 : 200, answer.length);
            exchange.getResponseBody().write(answer);
        }
    }
}
