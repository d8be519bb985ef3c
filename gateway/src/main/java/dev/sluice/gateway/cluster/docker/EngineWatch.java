package dev.sluice.gateway.cluster.docker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import com.github.dockerjava.api.model.Container;
import com.github.dockerjava.api.model.Event;
import com.github.dockerjava.api.model.EventActor;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows which of this Sluice's containers run. It acts on the engine's list of them, and takes an event only as the cue
 * to list again, so an event that is lost while the engine is away does no harm.
 */
final class EngineWatch {
    private static final Logger log = LoggerFactory.getLogger(EngineWatch.class);
    private static final Duration USUALLY = Duration.ofSeconds(5);
    private static final Duration WHILE_AWAY = Duration.ofMillis(500);
    private static final Duration TOO_OLD = Duration.ofSeconds(20);

    final CompletableFuture<Boolean> firstLook = new CompletableFuture<>();

    private final Engine engine;
    private final Instance instance;
    private final Consumer<List<Container>> onLook;
    private final Map<String, CompletableFuture<String>> awaited = new ConcurrentHashMap<>();
    private final Semaphore cues = new Semaphore(0);
    private final Thread thread = new Thread(this::watch, "docker-watch");
    private volatile Set<String> running = Set.of();
    private volatile Instant lookedAt = Instant.now();
    private volatile @Nullable String failure;
    private volatile @Nullable Pieces<Event> events;
    private volatile boolean stopped;

    /** @param onLook gets all containers, running or not */
    EngineWatch(Engine engine, Instance instance, Consumer<List<Container>> onLook) {
        this.engine = engine;
        this.instance = instance;
        this.onLook = onLook;
    }

    void start() {
        thread.setDaemon(true);
        thread.start();
    }

    List<Container> list() {
        return engine.api
                .listContainersCmd()
                .withShowAll(true)
                .withLabelFilter(instance.labels())
                .exec();
    }

    void lookAgain() {
        cues.release();
    }

    boolean sawRunning(String container) {
        return running.contains(container);
    }

    /** Completes with the name of a container that has been started, once it no longer runs. */
    CompletableFuture<String> endOf(String container) {
        CompletableFuture<String> end = awaited.computeIfAbsent(container, name -> new CompletableFuture<>());
        lookAgain();
        return end;
    }

    Optional<String> trouble() {
        boolean silent = lookedAt.plus(TOO_OLD).isBefore(Instant.now());
        return Optional.ofNullable(failure)
                .or(() -> silent ? Optional.of("it is silent") : Optional.empty())
                .map(why -> "can't reach the Docker engine at " + engine.address + " (" + why + ")");
    }

    void stop() {
        stopped = true;
        lookAgain();
        Optional.ofNullable(events).ifPresent(Pieces::close);
    }

    private void watch() {
        try {
            while (!stopped) {
                tryToLook();
                boolean unused = cues.tryAcquire((failure == null ? USUALLY : WHILE_AWAY).toMillis(), MILLISECONDS);
                cues.drainPermits();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void tryToLook() {
        try {
            look();
            if (failure != null) {
                log.info("The Docker engine answers again");
            }
            failure = null;
            lookedAt = Instant.now();
            firstLook.complete(true);
        } catch (RuntimeException e) {
            if (failure == null && !stopped) {
                log.warn("Can't reach the Docker engine at {}: {}", engine.address, Engine.explain(e));
            }
            failure = Engine.explain(e);
        }
    }

    private void look() {
        // Taken first: one that starts after the list was made must not pass for ended.
        Set<String> started = Set.copyOf(awaited.keySet());
        List<Container> all = list();
        running = all.stream()
                .filter(container -> Set.of("running", "paused").contains(container.getState()))
                .flatMap(container -> Stream.of(container.getNames()))
                .map(name -> name.substring(1))
                .collect(toSet());
        started.stream()
                .filter(name -> !running.contains(name))
                .forEach(name -> Optional.ofNullable(awaited.remove(name)).ifPresent(end -> end.complete(name)));
        onLook.accept(all);
        followEvents();
    }

    /** The event can come before the list has changed. An inspection waits for the engine to finish with the exit. */
    private void died(Event event) {
        Optional.ofNullable(event.getActor()).map(EventActor::getId).ifPresent(engine::inspect);
        lookAgain();
    }

    private void followEvents() {
        if (!stopped && (events == null || events.end.isDone())) {
            Pieces<Event> opened = engine.api
                    .eventsCmd()
                    .withLabelFilter(instance.labels())
                    .withEventFilter("die")
                    .exec(new Pieces<>(this::died));
            events = opened;
            // Not at once, or a proxy that refuses events would be asked without pause.
            var unused = opened.end.whenCompleteAsync(
                    (done, broken) -> lookAgain(),
                    CompletableFuture.delayedExecutor(WHILE_AWAY.toMillis(), MILLISECONDS));
        }
    }
}
