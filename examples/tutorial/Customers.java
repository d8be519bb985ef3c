import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * Sends the shop 50 orders a second until Ctrl-C, and counts what comes back: {@code java Customers.java [URL]}.
 *
 * <p>Orders are POSTs, which nobody may repeat, and each is sent on time whether or not the last was answered. One is
 * lost unless the shop itself answers it. The exit code is 1 if any was.
 */
class Customers {
    private static final int PER_SECOND = 50;
    private static final int MOST_OPEN = 5000;
    private static final String LOST = "LOST";

    private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final Semaphore open = new Semaphore(MOST_OPEN);
    private final Map<String, Integer> lately = new TreeMap<>();
    private final Map<String, Integer> total = new TreeMap<>();
    private int sent;

    public static void main(String[] args) {
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
        System.setProperty("jdk.httpclient.disableRetryConnect", "true");
        new Customers().visit(URI.create(args.length > 0 ? args[0] : "http://127.0.0.1:8080"));
    }

    private void visit(URI url) {
        HttpRequest order = HttpRequest.newBuilder(url)
                .header("Host", "shop.default.localhost")
                .timeout(Duration.ofSeconds(30))
                .POST(HttpRequest.BodyPublishers.ofString("one of everything"))
                .build();
        Runtime.getRuntime().addShutdownHook(new Thread(this::finish));
        clock.scheduleAtFixedRate(() -> send(order), 0, 1000 / PER_SECOND, TimeUnit.MILLISECONDS);
        clock.scheduleAtFixedRate(this::report, 2, 2, TimeUnit.SECONDS);
    }

    private void send(HttpRequest order) {
        open.acquireUninterruptibly();
        synchronized (this) {
            sent++;
        }
        http.sendAsync(order, HttpResponse.BodyHandlers.ofString()).whenComplete((response, failure) -> {
            boolean fromTheShop = failure == null && response.body().startsWith("shop ");
            count(fromTheShop ? response.body().substring("shop ".length()).strip() : LOST);
            open.release();
        });
    }

    private synchronized void count(String answer) {
        lately.merge(answer, 1, Integer::sum);
        total.merge(answer, 1, Integer::sum);
    }

    private synchronized void report() {
        System.out.println("last 2 s: " + lately + ", lost so far: " + total.getOrDefault(LOST, 0));
        lately.clear();
    }

    private void finish() {
        clock.shutdown();
        try {
            clock.awaitTermination(1, TimeUnit.MINUTES);
            open.tryAcquire(MOST_OPEN, 1, TimeUnit.MINUTES);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        synchronized (this) {
            total.remove(LOST);
            int lost = sent - total.values().stream().mapToInt(Integer::intValue).sum();
            System.out.println("\nSent " + sent + ", answered by the shop " + total + ", lost " + lost);
            Runtime.getRuntime().halt(lost == 0 ? 0 : 1);
        }
    }
}
