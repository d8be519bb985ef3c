package dev.sluice.activator.rig;

import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.route.Route;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.json.JsonMapper;

/** Plays the autoscaler: a real feed of routes, and an endpoint that keeps the reports. */
public final class Autoscaler implements AutoCloseable {
    public final Feed<Route> feed = new Feed<>();
    public final List<ActivatorReport> reports = new CopyOnWriteArrayList<>();
    public final AtomicInteger followers = new AtomicInteger();
    public volatile boolean acceptsReports = true;

    private final ChannelGroup sockets = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final DisposableServer server = HttpServer.create()
            .runOn(Rig.LOOPS)
            .doOnChannelInit((observer, socket, address) -> sockets.add(socket))
            .host("127.0.0.1")
            .route(routes -> routes.get(Route.FEED, (request, response) -> {
                        followers.incrementAndGet();
                        return response.sse()
                                .sendString(feed.events()
                                        .map(event -> (event.id() == null ? "" : "id:" + event.id() + "\n") + "event:"
                                                + event.event() + "\ndata:" + event.data() + "\n\n"));
                    })
                    .post(
                            ActivatorReport.PATH,
                            (request, response) -> request.receive()
                                    .aggregate()
                                    .asString()
                                    .flatMap(json -> {
                                        boolean accepted = acceptsReports;
                                        reports.add(JsonMapper.shared().readValue(json, ActivatorReport.class));
                                        return Mono.from(response.status(accepted ? 204 : 503)
                                                .send());
                                    })))
            .bindNow();

    public URI url() {
        return URI.create("http://127.0.0.1:" + server.port());
    }

    public List<ActivatorReport> reportsOf(String activator) {
        return reports.stream().filter(report -> report.id().equals(activator)).toList();
    }

    @Override
    public void close() {
        server.disposeNow();
        sockets.close().awaitUninterruptibly();
    }
}
