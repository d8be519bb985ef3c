package dev.sluice.rollout.catalog;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.manifest.ScaleOverride;
import dev.sluice.rollout.manifest.Submission;
import dev.sluice.rollout.plan.Planner;
import dev.sluice.rollout.service.Door;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.service.Service;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * The one thread that changes services: for users, for what the autoscaler reports, and as time passes. With a single
 * writer, a check against all services still holds when the change is stored.
 */
public final class Registrar implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Registrar.class);
    private static final int MOST_WAITING = 256;
    private static final int LARGEST_BATCH = 500;
    private static final Duration SWEEP = Duration.ofMinutes(1);

    private final Catalog catalog;
    private final Ledger ledger;
    private final Reconciler reconciler;
    private final Planner planner;
    private final FeedFollower<ServiceCapacity> capacity;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "registrar"));
    private final Semaphore room = new Semaphore(MOST_WAITING);

    /** Services with news that isn't stored yet. They wait here while the database is away. */
    private final Set<ServiceId> unsettled = new LinkedHashSet<>();

    private Instant nextSweep = Instant.MIN;
    private String lastTrouble = "";

    public Registrar(
            Catalog catalog,
            Ledger ledger,
            Reconciler reconciler,
            Planner planner,
            FeedFollower<ServiceCapacity> capacity) {
        this.catalog = catalog;
        this.ledger = ledger;
        this.reconciler = reconciler;
        this.planner = planner;
        this.capacity = capacity;
    }

    /** Once elected, loads in the background, and keeps trying, so that Postgres may come up after this service. */
    public void start(Leadership leadership) {
        if (leadership.standsBy()) {
            thread.execute(ledger::rehearse);
        }
        leadership.whenElected(() -> {
            var unused = thread.scheduleWithFixedDelay(() -> tick(leadership.epoch()), 0, 500, TimeUnit.MILLISECONDS);
        });
    }

    /** Applies all of the submissions or none. */
    public Mono<List<Applied>> apply(List<Submission> submissions, Request request, Door door) {
        return run(request, () -> {
            Claims draft = ledger.claims().draft();
            List<Change> changes = new ArrayList<>();
            for (Submission submission : submissions) {
                ServiceId id = submission.manifest().id();
                Service current = catalog.find(id);
                request.checkPreconditions(current);
                draft.checkHosts(submission);
                Editor editor = editor(request);
                Predicate<String> taken = name -> draft.revisionTaken(id, name);
                Service admitted = door.admit(current, submission.manifest(), editor, taken);
                Service next = settle(editor.apply(admitted, submission, taken).managedBy(door.manager()));
                catalog.domains().checkShortNamesAreFree(next);
                var change = new Change(id, current, next);
                draft.update(change);
                changes.add(change);
            }
            commit(changes, request);
            return changes.stream()
                    .map(change -> new Applied(requireNonNull(change.after()), change.before() == null))
                    .toList();
        });
    }

    /** Gives the service as it last was. {@code check} throws if the service is not the caller's. */
    public Mono<Service> delete(ServiceId id, Request request, Consumer<Service> check) {
        return run(request, () -> {
            Service current = catalog.get(id);
            check.accept(current);
            request.checkPreconditions(current);
            commit(List.of(new Change(id, current, null)), request);
            return current;
        });
    }

    /** Sets a revision's scale override, or lifts it. */
    public Mono<Service> override(ServiceId id, String revision, @Nullable ScaleOverride override, Request request) {
        return edit(
                id,
                request,
                (editor, service) -> editor.override(catalog.getWith(id, revision), revision, override, planner));
    }

    /** Changes one service that exists. */
    public Mono<Service> edit(ServiceId id, Request request, BiFunction<Editor, Service, Service> edit) {
        return run(request, () -> {
            Service current = catalog.get(id);
            Service next = settle(edit.apply(editor(request), current));
            commit(List.of(new Change(id, current, next)), request);
            return next;
        });
    }

    @Override
    public void close() {
        capacity.close();
        thread.shutdownNow();
    }

    /** A service as an apply left it. */
    public record Applied(Service service, boolean created) {}

    /** Has these services take up what has changed around them, in this order. For a command that is being run. */
    void resettle(Stream<Service> services) {
        services.forEach(service -> unsettled.add(service.id()));
        settleWaiting();
    }

    <T> Mono<T> run(Request request, Supplier<T> command) {
        return Mono.defer(() -> {
            catalog.requireLoaded();
            if (!request.dryRun()) {
                ledger.requireWritable();
            }
            if (!room.tryAcquire()) {
                throw Refusal.unavailable(MOST_WAITING
                        + " changes are waiting already. Try again shortly, or send many services as one file.");
            }
            return Mono.fromFuture(
                            CompletableFuture.supplyAsync(command, thread)
                                    .whenComplete((result, error) -> room.release()),
                            true)
                    .publishOn(Schedulers.parallel());
        });
    }

    private void commit(List<Change> changes, Request request) {
        if (!request.dryRun()) {
            ledger.commit(changes);
        }
    }

    private void tick(long epoch) {
        try {
            if (catalog.isLoaded()) {
                ledger.checkDatabase(this::settleOrKeep);
                sweep();
                settleWaiting();
            } else {
                ledger.load(this::settleOrKeep, epoch);
                capacity.follow(thread, this::observe);
            }
        } catch (RuntimeException e) {
            String trouble = NestedExceptionUtils.getMostSpecificCause(e).toString();
            if (!trouble.equals(lastTrouble) && !thread.isShutdown()) {
                log.warn(
                        "Can't {} yet, and will keep trying: {}",
                        catalog.isLoaded() ? "update services" : "load the database",
                        trouble);
            }
            lastTrouble = trouble;
        }
    }

    private void observe(FeedUpdate<ServiceCapacity> update) {
        catalog.observe(update);
        update.changed().values().forEach(service -> unsettled.add(service.service()));
        settleWaiting();
    }

    private void sweep() {
        Instant now = now();
        if (ledger.isWritable() && now.isAfter(nextSweep)) {
            nextSweep = now.plus(SWEEP);
            catalog.all().stream()
                    .filter(service -> reconciler.hasExpiredRevisions(service, now)
                            || !service.publication()
                                    .domains()
                                    .equals(catalog.domains().hostsOf(service)))
                    .forEach(service -> unsettled.add(service.id()));
            ledger.pruneTombstones();
        }
    }

    private void settleWaiting() {
        while (!unsettled.isEmpty() && ledger.isWritable()) {
            List<ServiceId> batch = unsettled.stream().limit(LARGEST_BATCH).toList();
            try {
                ledger.commit(batch.stream()
                        .flatMap(id -> Stream.ofNullable(catalog.find(id)))
                        .map(service -> new Change(service.id(), service, settleOrKeep(service)))
                        .toList());
            } catch (Refusal databaseAway) {
                return;
            }
            batch.forEach(unsettled::remove);
        }
    }

    /** A fault in one service's decisions must not stop the others'. */
    private Service settleOrKeep(Service service) {
        try {
            return settle(service);
        } catch (RuntimeException fault) {
            log.error("Could not settle {}", service.id(), fault);
            return service;
        }
    }

    private Service settle(Service service) {
        return reconciler.settle(
                service.mappedFrom(catalog.domains().hostsOf(service)),
                catalog.capacity(service.id()),
                now(),
                ledger::nextVersion);
    }

    private Editor editor(Request request) {
        return new Editor(request.actor(), now(), ledger::nextVersion);
    }

    /** Whole seconds, as in Kubernetes' timestamps. */
    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS);
    }
}
