package dev.sluice.activator.rig;

import dev.sluice.activator.Activator;
import dev.sluice.activator.Settings;
import dev.sluice.activator.report.Identity;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.route.Route;
import dev.sluice.contract.route.SlotOwner;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.netty.handler.codec.http.HttpMethod;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;
import org.springframework.boot.health.contributor.Status;
import reactor.core.publisher.Mono;
import reactor.netty.ByteBufMono;
import reactor.netty.http.HttpProtocol;
import reactor.netty.http.client.HttpClient;

/** One activator, and clients for it. */
public final class Node {
    public final String id;
    public final MeterRegistry meters = new SimpleMeterRegistry();

    private final Autoscaler autoscaler;
    private final Activator activator;
    private final List<Wire> wires = new CopyOnWriteArrayList<>();
    private Map<String, Object> ports = Map.of();
    private CompletableFuture<Void> stopped;

    Node(String id, Autoscaler autoscaler, String... settings) {
        this.id = id;
        this.autoscaler = autoscaler;
        var values = new MapConfigurationPropertySource(Map.of("a.port", 0, "a.threads", 2, "a.stop-timeout", "0s"));
        Stream.of(settings).map(setting -> setting.split("=")).forEach(pair -> values.put("a." + pair[0], pair[1]));
        var neighbour = new Neighbour(autoscaler.url(), Rig.TOKEN, CircuitBreaker.ofDefaults("autoscaler"));
        activator = new Activator(
                new Binder(values).bindOrCreate("a", Settings.class),
                new Identity(id, new Placement(Placement.Kind.PROCESS, "1", Instant.EPOCH), "127.0.0.1"),
                Rig.TOKEN,
                neighbour,
                new FeedFollower<>(neighbour, Route.FEED, Route.class),
                meters);
        activator.start();
    }

    public boolean isReady() {
        var health = activator.health();
        if (health.getStatus().equals(Status.UP)) {
            ports = health.getDetails();
        }
        return health.getStatus().equals(Status.UP);
    }

    public CompletableFuture<Void> stop() {
        if (stopped == null) {
            stopped = CompletableFuture.runAsync(activator::stop, task -> new Thread(task).start())
                    .thenRun(() -> wires.forEach(Wire::close));
        }
        return stopped;
    }

    public int port() {
        return (int) ports.get("port");
    }

    public int tlsPort() {
        return (int) ports.get("tlsPort");
    }

    public Wire connect() {
        return connect(port());
    }

    public Wire connectInternally() {
        return connect((int) ports.get("internalPort"));
    }

    /** Makes a connection for each request, and retries nothing. */
    public HttpClient client(HttpProtocol protocol, String host) {
        return HttpClient.newConnection()
                .protocol(protocol)
                .disableRetry(true)
                .host("127.0.0.1")
                .port(port())
                .headers(headers -> headers.set("host", host));
    }

    public CompletableFuture<Reply> get(String host, String path) {
        return send(HttpProtocol.HTTP11, "GET", host, path, "");
    }

    public CompletableFuture<Reply> post(String host, String path, String body) {
        return send(HttpProtocol.HTTP11, "POST", host, path, body);
    }

    public CompletableFuture<Reply> send(HttpProtocol protocol, String method, String host, String path, String body) {
        return client(protocol, host)
                .request(HttpMethod.valueOf(method))
                .uri(path)
                .send(body.isEmpty() ? Mono.empty() : ByteBufMono.fromString(Mono.just(body)))
                .responseSingle((head, content) -> content.asString()
                        .defaultIfEmpty("")
                        .map(text -> new Reply(head.status().code(), head.responseHeaders(), text)))
                .toFuture();
    }

    public ActivatorReport lastReport() {
        List<ActivatorReport> reports = autoscaler.reportsOf(id);
        return reports.get(reports.size() - 1);
    }

    /** The gauges of the last report; all zero if it leaves the revision out. */
    public RevisionLoad load(String revision) {
        return lastReport().loads().stream()
                .filter(load -> load.revision().name().equals(revision))
                .findFirst()
                .orElse(new RevisionLoad(null, 0, 0, 0, 0, 0, List.of(), 0, 0, Map.of(), List.of(), Outcomes.NONE));
    }

    /** A count, summed over all reports. */
    public long total(ToLongFunction<RevisionLoad> count) {
        return autoscaler.reportsOf(id).stream()
                .flatMap(report -> report.loads().stream())
                .mapToLong(count)
                .sum();
    }

    public int held() {
        return (int) meters.get("sluice.activator.held.requests").gauge().value();
    }

    public SlotOwner.Peer asPeer() {
        return new SlotOwner.Peer(id, lastReport().peerAddress());
    }

    boolean hasApplied(FeedPosition position) {
        FeedPosition applied = lastReport().applied();
        return applied != null && applied.hasReached(position);
    }

    private Wire connect(int port) {
        Wire wire = Wire.to(port);
        wires.add(wire);
        return wire;
    }
}
