package dev.sluice.autoscaler;

import static java.time.Duration.ofMillis;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Route;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.springframework.http.server.reactive.ReactorHttpHandlerAdapter;
import org.springframework.web.reactive.function.BodyInserters;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;

/** A rollout service, a gateway whose pods are ready at once, and an activator, all on real sockets. */
final class PlayedNeighbours implements AutoCloseable {
    static final String TOKEN = "service-token-for-tests";
    static final String ACTIVATOR_TOKEN = "activator-token-for-tests";

    final Feed<ServicePlan> plans = new Feed<>();
    final Map<String, Pod> pods = new ConcurrentHashMap<>();
    final Map<String, Route> routes = new ConcurrentHashMap<>();
    final AtomicReference<List<RevisionLoad>> loads = new AtomicReference<>(List.of());

    private final Map<RevisionId, Fault> faults = new ConcurrentHashMap<>();
    private final Feed<Pod> podFeed = new Feed<>();
    private final Feed<Hpa.Count> hpaCounts = new Feed<>();
    private final AtomicReference<FeedPosition> applied = new AtomicReference<>();
    private final AtomicLong sequence = new AtomicLong();
    private final ScheduledExecutorService reporter = Executors.newSingleThreadScheduledExecutor();
    private final DisposableServer server;
    private final FeedFollower<Route> follower;

    PlayedNeighbours(URI autoscalerUrl) {
        var paths = RouterFunctions.route()
                .GET(
                        ServicePlan.FEED,
                        request -> ServerResponse.ok().body(BodyInserters.fromServerSentEvents(plans.events())))
                .GET(
                        Pod.FEED,
                        request -> ServerResponse.ok().body(BodyInserters.fromServerSentEvents(podFeed.events())))
                .GET(
                        Hpa.Count.FEED,
                        request -> ServerResponse.ok().body(BodyInserters.fromServerSentEvents(hpaCounts.events())))
                .POST(
                        PodSetOrder.PATH,
                        request -> request.bodyToMono(PodSetOrder.class).flatMap(order -> {
                            order.start().forEach(name -> start(order.revision(), name));
                            return ServerResponse.ok().bodyValue(new PodSetOrder.Receipt(order.start(), null));
                        }))
                .DELETE(Pod.PATH, request -> {
                    pods.remove(request.pathVariable("name"));
                    podFeed.delete(request.pathVariable("namespace") + "/" + request.pathVariable("name"));
                    return ServerResponse.noContent().build();
                })
                .build();
        server = HttpServer.create()
                // Closing the autoscaler closes the global event loops.
                .runOn(LoopResources.create("neighbours", 1, true))
                .host("127.0.0.1")
                .handle(new ReactorHttpHandlerAdapter(RouterFunctions.toHttpHandler(paths)))
                .bindNow();
        plans.open();
        podFeed.open();
        var autoscaler = new Neighbour(autoscalerUrl, ACTIVATOR_TOKEN, CircuitBreaker.ofDefaults("autoscaler"));
        hpaCounts.open();
        follower = new FeedFollower<>(autoscaler, Route.FEED, Route.class);
        follower.follow(Runnable::run, update -> {
            routes.putAll(update.changed());
            update.deleted().forEach(routes::remove);
            applied.set(update.position());
        });
        var unused = reporter.scheduleWithFixedDelay(() -> report(autoscalerUrl), 0, 250, MILLISECONDS);
    }

    String url() {
        return "http://127.0.0.1:" + server.port();
    }

    /** From now on the pods of this revision fail so. */
    void breakPods(RevisionId revision, Fault fault) {
        faults.put(revision, fault);
    }

    private void start(RevisionId revision, String name) {
        var address = new Address("192.0.2.1", 8080);
        Fault fault = faults.get(revision);
        var pod = new Pod(
                revision,
                name,
                name,
                Instant.now(),
                address,
                fault == null,
                0,
                null,
                false,
                fault,
                Map.of(),
                null,
                null);
        pods.put(name, pod);
        podFeed.put(pod.key(), pod);
    }

    /** With a new breaker each time, since the test stops the autoscaler on purpose. */
    private void report(URI autoscalerUrl) {
        var report = new ActivatorReport(
                "activator",
                new Placement(Placement.Kind.PROCESS, "1", Instant.EPOCH),
                new Address("192.0.2.2", 1),
                sequence.incrementAndGet(),
                ActivatorReport.Phase.SERVING,
                applied.get(),
                ofMillis(250),
                loads.get());
        new Neighbour(autoscalerUrl, ACTIVATOR_TOKEN, CircuitBreaker.ofDefaults("autoscaler"))
                .post(ActivatorReport.PATH, report, Void.class)
                .onErrorComplete()
                .block();
    }

    @Override
    public void close() {
        reporter.shutdownNow();
        follower.close();
        server.dispose();
    }
}
