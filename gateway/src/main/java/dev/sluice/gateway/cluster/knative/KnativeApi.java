package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import dev.sluice.gateway.cluster.kubernetes.Looks;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
    private final Looks looks;
    private final Registration registration;
    private final Certificates certificates;
    private final WebhookServer server;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "knative-api"));
    private final CountDownLatch looked = new CountDownLatch(1);

    private @Nullable Runnable stopServices;
    private @Nullable Runnable stopMappings;
    private String said = "";
    private volatile boolean on;

    KnativeApi(
            ClusterApi api,
            Namespaces namespaces,
            Leadership leadership,
            Rollout rollout,
            Looks looks,
            KnativeSettings settings) {
        this.api = api;
        this.namespaces = namespaces;
        this.leadership = leadership;
        this.rollout = rollout;
        this.looks = looks;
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
        control(false, false);
        server.close();
    }

    /** While the API server can't say, all stays as it is. */
    private void look() {
        try {
            var presence = new Presence(api);
            Optional<String> off = presence.objection();
            on = off.isEmpty();
            boolean controls = on && !leadership.standsBy();
            control(controls, controls && presence.servesMappings());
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

    private synchronized void control(boolean services, boolean mappings) {
        stopServices = keep(
                stopServices,
                services,
                () -> new ServingController(api, namespaces, leadership, rollout, looks)::close);
        stopMappings =
                keep(stopMappings, mappings, () -> new MappingController(api, namespaces, leadership, rollout)::close);
    }

    /** Starts or stops one controller. It is known by what stops it. */
    private @Nullable Runnable keep(@Nullable Runnable stop, boolean wanted, Supplier<Runnable> start) {
        if (wanted && !thread.isShutdown()) {
            return stop == null ? start.get() : stop;
        }
        if (stop != null) {
            stop.run();
        }
        return null;
    }

    private void say(String news) {
        if (!news.equals(said) && !thread.isShutdown()) {
            log.info("{}", news);
        }
        said = news;
    }
}
