package dev.sluice.autoscaler.loop;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Effects;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.store.WriteBehind;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Route;
import jakarta.annotation.PostConstruct;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The one thread that runs the {@link Fleet}: it brings the news and the time, and carries out the effects. */
@Component
public final class ControlLoop implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(ControlLoop.class);

    /** How long after a start the capacity feed waits for activators, lest every route seem unconfirmed for a moment. */
    private static final Duration CONFIRMATION_GRACE = Duration.ofSeconds(5);

    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "control-loop"));
    private final Clock clock;
    private final FeedFollower<ServicePlan> plans;
    private final FeedFollower<Pod> pods;
    private final FeedFollower<Hpa.Count> hpaCounts;
    private final Feed<Route> routes;
    private final Feed<ServiceCapacity> capacity;
    private final Neighbour gateway;
    private final FleetMetrics metrics;
    private final WriteBehind journal;
    private final Leadership leadership;
    private @Nullable Fleet running;
    private boolean plansAwait;
    private @Nullable Instant informedAt;
    private boolean capacityOpen;

    ControlLoop(
            Clock clock,
            FeedFollower<ServicePlan> plans,
            FeedFollower<Pod> pods,
            FeedFollower<Hpa.Count> hpaCounts,
            Feed<Route> routes,
            Feed<ServiceCapacity> capacity,
            Neighbour gateway,
            WriteBehind journal,
            Leadership leadership,
            FleetMetrics metrics) {
        this.clock = clock;
        this.plans = plans;
        this.pods = pods;
        this.hpaCounts = hpaCounts;
        this.routes = routes;
        this.capacity = capacity;
        this.gateway = gateway;
        this.metrics = metrics;
        this.journal = journal;
        this.leadership = leadership;
    }

    @PostConstruct
    void start() {
        if (leadership.standsBy()) {
            thread.execute(this::rehearse);
        }
        leadership.whenElected(() -> thread.execute(() -> resume(0)));
    }

    /** Runs {@code question} on the loop. */
    public <T> Mono<T> ask(BiFunction<Fleet, Instant, T> question) {
        return Mono.fromFuture(() -> CompletableFuture.supplyAsync(
                () -> {
                    Instant now = clock.instant();
                    T answer = question.apply(fleet(), now);
                    openFeeds(now);
                    return answer;
                },
                thread));
    }

    @Override
    public void destroy() throws InterruptedException {
        plans.close();
        pods.close();
        hpaCounts.close();
        thread.shutdownNow();
        thread.awaitTermination(5, TimeUnit.SECONDS);
    }

    private void rehearse() {
        try {
            journal.rehearse();
        } catch (RuntimeException e) {
            log.debug("Could not read the database yet", e);
        }
    }

    /**
     * Goes on where the last leader stopped. Without Postgres it waits, since there are no plans either. If there are,
     * requests may be waiting, and that counts for more than the windows.
     */
    private void resume(int failures) {
        Fleet.Memory memory = new Fleet.Memory(List.of(), Map.of());
        try {
            memory = journal.claim();
        } catch (RuntimeException e) {
            if (failures == 0) {
                log.warn("Can't read the database yet: {}", e.toString());
                plans.follow(thread, update -> plansAwait = true);
            }
            if (!plansAwait) {
                var unused = thread.schedule(() -> resume(failures + 1), 500, TimeUnit.MILLISECONDS);
                return;
            }
            log.warn("Scaling without the database: running pods are kept for a window");
        }
        Fleet fleet = new Fleet(memory, new Outside(), journal, new SecureRandom(), clock.instant());
        running = fleet;
        journal.start();
        plans.follow(thread, update -> act(now -> fleet.plans(update, now)));
        pods.follow(thread, update -> act(now -> fleet.pods(update, now)));
        hpaCounts.follow(thread, update -> act(now -> fleet.hpaCounts(update, now)));
        scheduleTick();
    }

    private Fleet fleet() {
        if (running == null) {
            throw new ResponseStatusException(
                    HttpStatus.SERVICE_UNAVAILABLE, "The autoscaler has not yet read its database. Try again shortly.");
        }
        return running;
    }

    /** In the middle of each second, so that a little jitter neither skips a second nor counts one twice. */
    private void scheduleTick() {
        long delay = 1000 - (clock.millis() + 500) % 1000;
        var unused = thread.schedule(this::tick, delay < 100 ? delay + 1000 : delay, TimeUnit.MILLISECONDS);
    }

    private void tick() {
        scheduleTick();
        actOrLog(now -> {
            fleet().tick(now);
            metrics.update(fleet());
        });
    }

    private void later(Consumer<Instant> news) {
        if (!thread.isShutdown()) {
            thread.execute(() -> actOrLog(news));
        }
    }

    private void actOrLog(Consumer<Instant> news) {
        try {
            act(news);
        } catch (RuntimeException e) {
            log.error("The control loop failed, and goes on", e);
        }
    }

    private void act(Consumer<Instant> news) {
        Instant now = clock.instant();
        news.accept(now);
        openFeeds(now);
    }

    private void openFeeds(Instant now) {
        if (informedAt == null && fleet().isInformed()) {
            informedAt = now;
            routes.open(leadership.epoch());
        }
        if (!capacityOpen
                && informedAt != null
                && (fleet().isConfirmed() || now.isAfter(informedAt.plus(CONFIRMATION_GRACE)))) {
            capacityOpen = true;
            capacity.open(leadership.epoch());
        }
    }

    /** The fleet repeats a call that failed for as long as it matters, so none is retried here. */
    private final class Outside implements Effects {
        @Override
        public FeedPosition route(Route route) {
            return routes.put(route.service().toString(), route);
        }

        @Override
        public FeedPosition deleteRoute(ServiceId service) {
            return routes.delete(service.toString());
        }

        @Override
        public void capacity(ServiceCapacity counted) {
            capacity.put(counted.service().toString(), counted);
        }

        @Override
        public void deleteCapacity(ServiceId service) {
            capacity.delete(service.toString());
        }

        @Override
        public void order(PodSetOrder order) {
            // After the route of the same decision, which a held request may be waiting for.
            later(now -> send(order));
        }

        private void send(PodSetOrder order) {
            whileLeading(gateway.post(PodSetOrder.PATH, order, PodSetOrder.Receipt.class))
                    .single()
                    .subscribe(receipt -> later(now -> fleet().answered(order.revision(), receipt, now)), failure -> {
                        log.warn("The gateway took no order for {}: {}", order.revision(), failure.toString());
                        later(now -> fleet().answered(order.revision(), null, now));
                    });
        }

        @Override
        public void stop(Pod pod) {
            whileLeading(gateway.delete(Pod.PATH, pod.revision().namespace(), pod.name(), pod.uid()))
                    .subscribe(null, failure -> log.warn("Could not stop {}: {}", pod.key(), failure.toString()));
        }

        /** The gateway refuses a deposed leader too, but only one that has heard from its successor. */
        private <T> Mono<T> whileLeading(Mono<T> command) {
            return leadership.leads() ? command : Mono.error(new IllegalStateException("this replica may be deposed"));
        }

        @Override
        public void stranded(ServiceId service) {
            log.warn(
                    "{} runs something newer than the database knows, and is kept so. Apply its manifest again.",
                    service);
        }

        @Override
        public void failed(ServiceId service, RuntimeException fault) {
            log.error("Could not decide for {}", service, fault);
        }

        @Override
        public void askIfEnded(Activator.Identity activator) {
            gateway.post(Placement.ENDED_PATH, activator.placement(), Boolean.class)
                    .filter(ended -> ended)
                    .subscribe(
                            ended -> {
                                log.info("Activator {} has ended without a goodbye", activator.id());
                                later(now -> fleet().activatorEnded(activator.id(), now));
                            },
                            failure -> log.debug("No word on activator {}: {}", activator.id(), failure.toString()));
        }
    }
}
