package dev.sluice.gateway;

import static org.awaitility.Awaitility.await;

import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.springframework.boot.SpringApplication;

/** A running gateway, as the autoscaler and people meet it: over HTTP. */
public final class Gateway implements AutoCloseable {
    public static final String ADMIN_TOKEN = "admin-token-for-tests";
    public static final String SERVICE_TOKEN = "service-token-for-tests";
    public static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final URI url;

    private final Runnable shutdown;
    private final Neighbour link;
    private final FeedFollower<Pod> follower;
    private final Map<String, Pod> pods = new ConcurrentHashMap<>();
    private final List<Pod> history = new CopyOnWriteArrayList<>();
    private final List<String> gone = new CopyOnWriteArrayList<>();
    private Process jvm;

    private Gateway(int port, Runnable shutdown) {
        this.url = URI.create("http://127.0.0.1:" + port);
        this.shutdown = shutdown;
        link = new Neighbour(url, SERVICE_TOKEN, CircuitBreaker.ofDefaults("gateway"));
        follower = new FeedFollower<>(link, Pod.FEED, Pod.class);
        follower.follow(Runnable::run, update -> {
            history.addAll(update.changed().values());
            pods.putAll(update.changed());
            pods.keySet().removeAll(update.deleted());
            gone.addAll(update.deleted());
        });
    }

    public static Gateway start(String... settings) {
        return launch(settings).inStep();
    }

    /** Doesn't wait for the feed. */
    public static Gateway launch(String... settings) {
        var context = SpringApplication.run(
                GatewayApplication.class, arguments(0, settings).toArray(String[]::new));
        return new Gateway(context.getEnvironment().getProperty("local.server.port", Integer.class), context::close);
    }

    /** In a JVM of its own, which can be killed. Its token comes from the environment, as in production. */
    public static Gateway fork(Path log, String... settings) throws IOException {
        Gateway gateway = spawn(log, Map.of(), settings);
        try {
            return gateway.inStep();
        } catch (RuntimeException e) {
            gateway.close();
            throw e;
        }
    }

    /** The same with more in its environment, and without waiting for the feed. */
    public static Gateway spawn(Path log, Map<String, String> environment, String... settings) throws IOException {
        int port = freePort();
        List<String> command = new ArrayList<>(List.of(
                java(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                GatewayApplication.class.getName()));
        command.addAll(arguments(port, settings));
        command.removeIf(argument -> argument.contains(SERVICE_TOKEN));
        var builder = new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment().put("SLUICE_TOKEN_SERVICE", SERVICE_TOKEN);
        builder.environment().putAll(environment);
        Process jvm = builder.start();
        var gateway = new Gateway(port, () -> {
            jvm.destroy();
            jvm.onExit().join();
        });
        gateway.jvm = jvm;
        return gateway;
    }

    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    public static int freePort() throws IOException {
        try (var socket = new ServerSocket(0)) {
            return socket.getLocalPort();
        }
    }

    public static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2)).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(25));
    }

    public boolean isInStep() {
        return follower.isInStep();
    }

    /** Sends SIGTERM, and doesn't wait. */
    public Process signal() {
        jvm.destroy();
        return jvm;
    }

    public boolean wasEverGone(Pod pod) {
        return gone.contains(pod.key());
    }

    public void kill() {
        jvm.destroyForcibly().onExit().join();
    }

    public PodSetOrder.Receipt order(PodSetOrder order) {
        return link.post(PodSetOrder.PATH, order, PodSetOrder.Receipt.class).block();
    }

    public void stop(Pod pod) {
        stop(pod, pod.uid());
    }

    public void stop(Pod pod, String uid) {
        link.delete(Pod.PATH, pod.revision().namespace(), pod.name(), uid).block();
    }

    public void stopAll() {
        pods.values().forEach(this::stop);
    }

    public boolean hasEnded(Placement placement) {
        return link.post(Placement.ENDED_PATH, placement, Boolean.class).block();
    }

    /** The pod of that name as the feed has it now, or null. */
    public Pod pod(String name) {
        return pods.values().stream()
                .filter(pod -> pod.name().equals(name))
                .findAny()
                .orElse(null);
    }

    public Pod awaitPod(String name, Predicate<Pod> condition) {
        return patiently().until(() -> pod(name), pod -> pod != null && condition.test(pod));
    }

    public void awaitGone(String name) {
        patiently().until(() -> pod(name) == null);
    }

    /** Every state of that pod that the feed has shown. */
    public List<Pod> history(String name) {
        return history.stream().filter(pod -> pod.name().equals(name)).toList();
    }

    public HttpResponse<String> logs(Pod pod, String query) {
        return get("/api/v1/namespaces/%s/services/%s/pods/%s/logs%s"
                .formatted(pod.revision().namespace(), pod.revision().service().name(), pod.name(), query));
    }

    public HttpResponse<String> get(String path) {
        return send(request(path, ADMIN_TOKEN));
    }

    public HttpRequest.Builder request(String path, String token) {
        return HttpRequest.newBuilder(url.resolve(path)).header("Authorization", "Bearer " + token);
    }

    public static HttpResponse<String> call(Pod pod, String path) {
        return send(HttpRequest.newBuilder(URI.create("http://" + pod.address() + path)));
    }

    public static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.timeout(Duration.ofSeconds(60)).build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    public void close() {
        follower.close();
        shutdown.run();
    }

    private Gateway inStep() {
        patiently().until(this::isInStep);
        return this;
    }

    private static List<String> arguments(int port, String... settings) {
        Map<String, String> all = new LinkedHashMap<>(Map.of(
                "server.port",
                Integer.toString(port),
                "sluice.token.admin",
                ADMIN_TOKEN,
                "sluice.token.service",
                SERVICE_TOKEN,
                "sluice.url.rollout",
                "http://rollout.invalid",
                "sluice.url.autoscaler",
                "http://autoscaler.invalid"));
        for (String setting : settings) {
            all.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return all.entrySet().stream()
                .map(setting -> "--" + setting.getKey() + "=" + setting.getValue())
                .toList();
    }
}
