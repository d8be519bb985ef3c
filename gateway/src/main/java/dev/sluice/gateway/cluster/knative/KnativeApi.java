package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns Knative's API on and off as the cluster allows. Every replica answers reviews, and the leader controls. */
final class KnativeApi implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(KnativeApi.class);
    private static final Duration PERIOD = Duration.ofSeconds(5);

    /** A replica that the API server doesn't trust yet would fail reviews, but it must start without one too. */
    private static final Duration START_LIMIT = Duration.ofSeconds(20);

    private final ClusterApi api;
    private final Namespaces namespaces;
    private final Leadership leadership;
    private final Rollout rollout;
    private final Registration registration;
    private final Certificates certificates;
    private final WebhookServer server;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "knative-api"));
    private final CountDownLatch looked = new CountDownLatch(1);

    private List<Runnable> stops = List.of();
    private String said = "";
    private volatile boolean on;

    KnativeApi(
            ClusterApi api, Namespaces namespaces, Leadership leadership, Rollout rollout, KnativeSettings settings) {
        this.api = api;
        this.namespaces = namespaces;
        this.leadership = leadership;
        this.rollout = rollout;
        registration = new Registration(api, namespaces, settings);
        certificates = new Certificates(settings.service() + "." + namespaces.own() + ".svc", Instant.now());
        server = new WebhookServer(settings.bind(), settings.port(), certificates, new Admission(rollout));
    }

    void start() throws InterruptedException {
        var unused = thread.scheduleWithFixedDelay(this::look, 0, PERIOD.toMillis(), TimeUnit.MILLISECONDS);
        leadership.whenElected(() -> thread.execute(this::look));
        if (!looked.await(START_LIMIT.toSeconds(), TimeUnit.SECONDS)) {
            log.warn("Starting before the webhook is registered");
        }
    }

    boolean isOn() {
        return on;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        control(false);
        server.close();
    }

    /** While the API server can't say, all stays as it is. */
    private void look() {
        try {
            Optional<String> off = new Presence(api).objection();
            on = off.isEmpty();
            control(on && !leadership.standsBy());
            registration.keep(certificates.toPublish(Instant.now()), off, leadership.leads());
            certificates.published(Instant.now());
            say(off.map(why -> "The Knative API is off (REST is not affected): " + why)
                    .orElse("The Knative API is on"));
        } catch (RuntimeException e) {
            if (e instanceof ClusterApi.Refusal refusal && refusal.status == 409) {
                // Another replica wrote first.
                thread.execute(this::look);
                return;
            }
            say("Can't look after the Knative API: " + e.getMessage());
        }
        looked.countDown();
    }

    private synchronized void control(boolean wanted) {
        if (!wanted) {
            stops.forEach(Runnable::run);
            stops = List.of();
        } else if (stops.isEmpty() && !thread.isShutdown()) {
            stops = startControllers();
        }
    }

    /** Gives what stops each. */
    private List<Runnable> startControllers() {
        return List.of(new ServingController(api, namespaces, leadership, rollout)::close);
    }

    private void say(String news) {
        if (!news.equals(said) && !thread.isShutdown()) {
            log.info("{}", news);
        }
        said = news;
    }
}
