package dev.sluice.gateway.cluster.kubernetes;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.toSet;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.leader.Leadership;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.plan.MissingName;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Action;
import dev.sluice.gateway.cluster.kubernetes.AliasPlan.Step;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Keeps an {@link Alias} for each service and tag, so that callers in the cluster find the activators by its name. */
final class Aliases implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Aliases.class);

    /** Then it plans again, so that a new service doesn't wait behind thousands of old ones. */
    private static final int STEPS_AT_ONCE = 100;

    private static final Duration FIRST_PAUSE = Duration.ofSeconds(1);
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(5);

    private final ClusterApi api;
    private final Leadership leadership;
    private final Neighbour rollout;
    private final Looks looks;
    private final String target;
    private final WantedNames wanted;
    private final Watched<Service> services;
    private final FeedFollower<WantedNames.Plan> plans;
    private final Scheduler thread = Schedulers.newBoundedElastic(1, 1, "aliases", 60, true);
    private final Map<String, Attempt> attempts = new HashMap<>();
    private Instant nextAttempt = Instant.MAX;
    private volatile boolean news;
    private volatile int missing;

    /** A step that has been taken. It is repeated ever more rarely until the cluster shows its effect. */
    private record Attempt(Action action, Duration pause, Instant again, boolean told) {}

    Aliases(
            ClusterApi api,
            Namespaces namespaces,
            Leadership leadership,
            Neighbour rollout,
            Looks looks,
            String target) {
        this.api = api;
        this.leadership = leadership;
        this.rollout = rollout;
        this.looks = looks;
        this.target = target;
        wanted = new WantedNames(namespaces);
        // Others' Services too: when one that has a name goes, as Knative's do after a move, the name is taken up.
        services = new Watched<>(api, namespaces, Service.class, null);
        plans = new FeedFollower<>(rollout, ServicePlan.FEED, WantedNames.Plan.class);
    }

    void start() {
        var unused = services.start(service -> news = true);
        plans.follow(Runnable::run, update -> {
            if (!update.changed().isEmpty() || !update.deleted().isEmpty()) {
                wanted.learn(update, Instant.now());
                news = true;
            }
        });
        thread.schedulePeriodically(this::keepUp, 0, 200, MILLISECONDS);
    }

    /** How many names should be in the cluster's DNS and are not. */
    int missing() {
        return missing;
    }

    @Override
    public void close() {
        thread.dispose();
        plans.close();
        services.close();
    }

    private void keepUp() {
        if (looks.takeNews()) {
            news = true;
        }
        if ((news || Instant.now().isAfter(nextAttempt)) && services.trouble().isEmpty()) {
            news = false;
            try {
                reconcile(Instant.now());
            } catch (RuntimeException e) {
                log.warn("Could not keep up with services' names: {}", e.toString());
                nextAttempt = Instant.now().plusSeconds(5);
            }
        }
    }

    private void reconcile(Instant now) {
        Map<String, Service> objects = new HashMap<>();
        Map<String, Alias> existing = new HashMap<>();
        Set<String> foreign = new HashSet<>();
        for (Service service : services.list()) {
            String key = Cache.metaNamespaceKeyFunc(service);
            objects.put(key, service);
            AliasManifest.read(service).ifPresentOrElse(alias -> existing.put(key, alias), () -> foreign.add(key));
        }
        List<Step> steps = AliasPlan.steps(wanted.wishes(), looks.all(), existing, foreign, target);
        missing = (int)
                steps.stream().filter(step -> step.action() != Action.REMOVE).count();
        wanted.forgetTombstones(
                steps.stream().map(step -> step.alias().service()).collect(toSet()), now);
        attempts.keySet()
                .retainAll(steps.stream().map(step -> step.alias().key()).collect(toSet()));

        steps.stream()
                .filter(step -> !last(step).again().isAfter(now))
                .sorted(Comparator.comparing((Step step) -> step.alias().since())
                        .reversed())
                .limit(STEPS_AT_ONCE)
                .takeWhile(step -> leadership.leads())
                .forEach(step -> take(step, objects.getOrDefault(step.alias().key(), new Service())));
        nextAttempt = steps.stream()
                .map(step -> last(step).again())
                .min(Comparator.naturalOrder())
                .orElse(Instant.MAX);
    }

    /** Every write is on condition that the Service is still as it was seen. */
    private void take(Step step, Service seen) {
        Alias alias = step.alias();
        Attempt last = last(step);
        String obstacle = "";
        try {
            switch (step.action()) {
                case CREATE ->
                    api.call(client ->
                            client.resource(AliasManifest.of(alias, seen)).create());
                case CORRECT ->
                    api.call(client ->
                            client.resource(AliasManifest.of(alias, seen)).update());
                case REMOVE -> api.deleteUnchanged(seen);
                case TELL_TAKEN ->
                    obstacle = "a Kubernetes Service that is not Sluice's has that name. Delete it, and Sluice takes"
                            + " the name.";
            }
        } catch (ClusterApi.Refusal refusal) {
            // A conflict only says that the watch is behind.
            obstacle = refusal.status == 409 ? "" : requireNonNull(refusal.getMessage());
        }
        boolean told = last.told() || (!obstacle.isEmpty() && tell(step, obstacle));
        Duration doubled = last.pause().multipliedBy(2);
        attempts.put(
                alias.key(),
                new Attempt(
                        step.action(),
                        doubled.compareTo(LONGEST_PAUSE) < 0 ? doubled : LONGEST_PAUSE,
                        told && step.action() == Action.TELL_TAKEN
                                ? Instant.MAX
                                : Instant.now().plus(last.pause()),
                        told));
    }

    private Attempt last(Step step) {
        Attempt last = attempts.get(step.alias().key());
        return last != null && last.action() == step.action()
                ? last
                : new Attempt(step.action(), FIRST_PAUSE, Instant.MIN, false);
    }

    private boolean tell(Step step, String obstacle) {
        Alias alias = step.alias();
        if (step.action() == Action.REMOVE) {
            log.warn("Can't remove Service {}: {}", alias.key(), obstacle);
            return true;
        }
        String message = "Callers in the cluster can't reach this service at %s.%s: %s"
                .formatted(alias.name(), alias.service().namespace(), obstacle);
        try {
            rollout.post(MissingName.PATH, new MissingName(alias.service(), message), Void.class)
                    .block();
            log.warn("Service {}: {}", alias.service(), message);
            return true;
        } catch (RuntimeException e) {
            log.debug("Could not tell the rollout service about {}: {}", alias.key(), e.toString());
            return false;
        }
    }
}
