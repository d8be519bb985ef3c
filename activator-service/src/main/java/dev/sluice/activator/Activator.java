package dev.sluice.activator;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.activator.admission.WaitingRoom;
import dev.sluice.activator.client.Certificate;
import dev.sluice.activator.client.ClientLimits;
import dev.sluice.activator.client.Listeners;
import dev.sluice.activator.client.Listeners.Listener;
import dev.sluice.activator.exchange.Journal;
import dev.sluice.activator.exchange.Proxy;
import dev.sluice.activator.net.Loops;
import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.peer.Peers;
import dev.sluice.activator.report.Identity;
import dev.sluice.activator.report.Reporter;
import dev.sluice.activator.routing.Routes;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.route.Route;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.context.SmartLifecycle;
import reactor.core.Disposable;
import reactor.core.Disposables;

/** Puts the parts together, opens the listeners once the routes are known, and stops without losing a request. */
public final class Activator implements SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(Activator.class);
    private static final int ADVANCE_MILLIS = 50;

    private final Settings settings;
    private final Identity identity;
    private final FeedFollower<Route> feed;
    private final ScheduledExecutorService control = new ScheduledThreadPoolExecutor(
            1, new DefaultThreadFactory("control", true), new ThreadPoolExecutor.DiscardPolicy());
    private final Loops loops;
    private final Peers peers;
    private final Reporter reporter;
    private final Routes routes;
    private final Journal journal;
    private final Listeners listeners;
    private final List<Listener> entrances = new ArrayList<>();
    private final Disposable.Swap renewals = Disposables.swap();
    private volatile boolean running;
    private volatile Health health =
            Health.down().withDetail("reason", "no routes yet").build();

    public Activator(
            Settings settings,
            Identity identity,
            String token,
            Neighbour autoscaler,
            FeedFollower<Route> feed,
            MeterRegistry meters) {
        this.settings = settings;
        this.identity = identity;
        this.feed = feed;
        entrances.add(new Listener("port", settings.port(), false, null));
        entrances.add(new Listener("internalPort", settings.internalPort(), true, null));
        if (!settings.tls().certificate().isEmpty()) {
            entrances.add(tlsListener(settings.tls(), meters));
        }
        var room = new WaitingRoom(
                settings.maxHeldRequests(), settings.maxHeldBytes().toBytes());
        loops = new Loops(
                settings.threads() > 0
                        ? settings.threads()
                        : Runtime.getRuntime().availableProcessors());
        peers = new Peers(identity.id(), token, loops.first());
        reporter = new Reporter(identity, autoscaler, control);
        routes = new Routes(identity.id(), room, peers, loops.first(), reporter::reportNow);
        journal = new Journal(meters, settings.accessLog());
        var limits = new ClientLimits(
                settings.maxConnections(), settings.headTimeout(), settings.bodyTimeout(), settings.keepAliveTimeout());
        listeners = new Listeners(
                loops, limits, loop -> new Proxy(loop, routes, journal, settings.sampledTraces()), meters);
        Gauge.builder("sluice.activator.held.requests", room::requests).register(meters);
        Gauge.builder("sluice.activator.held.bytes", room::bytes).register(meters);
        Gauge.builder("sluice.activator.services", routes::services).register(meters);
        Gauge.builder("sluice.activator.peer.links.down", peers::linksDown).register(meters);
    }

    @Override
    public void start() {
        int peerPort;
        try {
            // A taken port would otherwise show only once the routes have come.
            entrances.forEach(entrance -> Sockets.checkFree(settings.address(), entrance.port()));
            peerPort = peers.listen(settings.address(), settings.peerPort(), routes);
        } catch (RuntimeException e) {
            loops.close();
            renewals.dispose();
            throw e;
        }
        running = true;
        var unused = reporter.start(routes, peerPort).thenRun(() -> feed.follow(control, this::apply));
        var unusedToo = control.scheduleWithFixedDelay(routes::advance, ADVANCE_MILLIS, ADVANCE_MILLIS, MILLISECONDS);
    }

    /** Routes and slots stay in step to the end, since the requests that are held need them. */
    @Override
    public void stop() {
        boolean served;
        synchronized (this) {
            running = false;
            served = listeners.isOpen();
            health = Health.outOfService().withDetail("reason", "stopping").build();
        }
        reporter.leaving();
        if (served) {
            var afterDelay =
                    CompletableFuture.delayedExecutor(settings.stopDelay().toMillis(), MILLISECONDS);
            CompletableFuture.runAsync(() -> {}, afterDelay).join();
            listeners.drain(settings.stopTimeout());
        }
        feed.close();
        renewals.dispose();
        loops.close();
        reporter.gone().join();
        control.shutdownNow();
        journal.close();
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    /** Up while requests are accepted, with the ports as its details. */
    public Health health() {
        return health;
    }

    private Listener tlsListener(Settings.Tls tls, MeterRegistry meters) {
        var certificate = new Certificate(Path.of(tls.certificate()), Path.of(tls.key()));
        renewals.update(certificate.follow());
        Gauge.builder(
                        "sluice.activator.certificate.expiry",
                        () -> certificate.expiry().getEpochSecond())
                .baseUnit("seconds")
                .register(meters);
        Gauge.builder("sluice.activator.certificate.stale", () -> certificate.isStale() ? 1 : 0)
                .register(meters);
        return new Listener("tlsPort", tls.port(), false, certificate);
    }

    private void apply(FeedUpdate<Route> update) {
        routes.apply(update);
        openOnce();
    }

    private synchronized void openOnce() {
        if (running && !listeners.isOpen()) {
            Map<String, Integer> ports = listeners.open(settings.address(), entrances);
            log.info("Activator {} serves on {} at {}, with {}", identity.id(), settings.address(), ports, loops);
            health = Health.up().withDetails(ports).build();
        }
    }
}
