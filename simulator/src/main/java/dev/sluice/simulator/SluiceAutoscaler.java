package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Effects;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.Revision;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Hpa;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.contract.route.Route;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The production {@link Fleet} behind simulated links. It can be killed, and comes back from its {@link Database}. */
public final class SluiceAutoscaler implements Autoscaler {
    private final World world;
    private final Timeline time;
    private final Database database;
    private final Rules rules;
    private final SimulatedHpas hpas;
    private final Link gateway;
    private final Link podFeed;
    private final Link reports;
    private final SplittableRandom random;
    private @Nullable Life life;
    private @Nullable ServicePlan plan;
    private int lives;

    SluiceAutoscaler(World world) {
        this.world = world;
        this.time = world.time();
        this.database = new Database(time);
        this.rules = new Rules(world);
        this.hpas = new SimulatedHpas(time, world.cluster());
        this.gateway = new Link(time);
        this.podFeed = new Link(time);
        this.reports = new Link(time);
        this.random = time.newRandom();
        world.cluster().watch((pod, exists) -> {
            Pod seen = pod.seen();
            var update = exists
                    ? update(false, Map.of(seen.key(), seen), Set.of())
                    : update(false, Map.<String, Pod>of(), Set.of(seen.key()));
            tell(podFeed, fleet -> fleet.pods(update, time.instant()));
        });
        time.every(1, 0.5, () -> {
            if (life != null) {
                life.fleet.tick(time.instant());
                rules.checkDecisions(life.fleet, plan);
            }
        });
        time.every(1, 0.25, () -> {
            Map<String, Hpa.Count> counts = hpas.counts();
            if (!counts.isEmpty()) {
                tell(podFeed, fleet -> fleet.hpaCounts(update(true, counts, Set.of()), time.instant()));
            }
        });
        start();
    }

    public SimulatedHpas hpas() {
        return hpas;
    }

    public Database database() {
        return database;
    }

    /** The newest revision's latest decision. */
    public ScaleDecision decision() {
        return requireNonNull(newest().decision());
    }

    /** What the newest revision says of its standby pods. */
    public @Nullable String standby() {
        return newest().standby();
    }

    /** Whether the service costs the autoscaler no ticks. */
    public boolean isAtRest() {
        return requireNonNull(life).fleet.awakeRevisions().findAny().isEmpty();
    }

    private Revision newest() {
        List<Revision> revisions =
                List.copyOf(requireNonNull(requireNonNull(life).fleet.revisionsOf(World.SERVICE)));
        return revisions.get(revisions.size() - 1);
    }

    boolean isUp() {
        return life != null;
    }

    public void killFor(double seconds) {
        if (life != null) {
            life = null;
            database.loseUnwritten();
            rules.autoscalerKilled();
            time.after(seconds, this::start);
        }
    }

    /** News of pods comes late, and commands reach the gateway late. */
    public void stallGateway(double seconds) {
        podFeed.stall(seconds);
        gateway.stall(seconds / 2);
    }

    public void stallPodFeed(double seconds) {
        podFeed.stall(seconds);
    }

    /** Reports come late, and then all at once. */
    public void stallReports(double seconds) {
        reports.stall(seconds);
    }

    /** The rollout service has come back knowing no service. */
    void forgetPlan() {
        plan = null;
        tell(reports, fleet -> fleet.plans(update(true, Map.of(), Set.of()), time.instant()));
    }

    @Override
    public void plan(ServicePlan next) {
        plan = next;
        tell(reports, fleet -> fleet.plans(update(true, Map.of("plan", next), Set.of()), time.instant()));
    }

    @Override
    public void report(SimulatedActivator sender, ActivatorReport report) {
        tell(reports, fleet -> {
            rules.heard(sender);
            fleet.report(report, time.instant());
            requireNonNull(life).follow(sender);
        });
    }

    private void start() {
        life = new Life("life-" + ++lives);
        Map<String, Pod> pods = new LinkedHashMap<>();
        world.cluster().pods().stream().map(SimulatedPod::seen).forEach(pod -> pods.put(pod.key(), pod));
        tell(podFeed, fleet -> fleet.pods(update(true, pods, Set.of()), time.instant()));
        if (plan != null) {
            plan(plan);
        } else if (lives > 1) {
            forgetPlan();
        }
    }

    /** A message for one life never reaches the next. */
    private void tell(Link link, Consumer<Fleet> news) {
        Life addressee = life;
        link.send(() -> {
            if (addressee != null && addressee.equals(life)) {
                news.accept(addressee.fleet);
            }
        });
    }

    private static <V> FeedUpdate<V> update(boolean snapshot, Map<String, V> changed, Set<String> deleted) {
        return new FeedUpdate<>(new FeedPosition("world", 0), snapshot, changed, deleted, Map.of());
    }

    /** One run of the autoscaler's process. */
    private final class Life implements Effects {
        final Fleet fleet;
        private final Set<SimulatedActivator> followers = new LinkedHashSet<>();
        private FeedPosition position;
        private @Nullable Route route;

        Life(String stream) {
            position = new FeedPosition(stream, 0);
            fleet = new Fleet(database.load(), this, database, random, time.instant());
        }

        void follow(SimulatedActivator activator) {
            if (followers.add(activator)) {
                sendRoute(activator);
            }
        }

        @Override
        public FeedPosition route(Route next) {
            route = next;
            position = new FeedPosition(position.stream(), position.version() + 1);
            followers.forEach(this::sendRoute);
            return position;
        }

        @Override
        public FeedPosition deleteRoute(ServiceId service) {
            throw new AssertionError("A route was deleted without a tombstone");
        }

        @Override
        public void capacity(ServiceCapacity capacity) {
            time.after(0.01, () -> world.deployments().see(capacity));
        }

        @Override
        public void deleteCapacity(ServiceId service) {
            throw new AssertionError("A service was forgotten without a tombstone");
        }

        @Override
        public void order(PodSetOrder order) {
            gateway.send(() -> {
                hpas.take(order);
                PodSetOrder.Receipt receipt = world.cluster().take(order);
                if (equals(life)) {
                    tell(gateway, told -> told.answered(order.revision(), receipt, time.instant()));
                }
            });
        }

        @Override
        public void stop(Pod pod) {
            gateway.send(() -> {
                rules.checkStop(pod.name());
                world.cluster().stop(pod.name());
            });
        }

        @Override
        public void stranded(ServiceId service) {
            if (!world.deployments().wasRestored()) {
                throw new AssertionError("Seed " + world.seed() + ": stranded, though no database was restored");
            }
        }

        @Override
        public void failed(ServiceId service, RuntimeException fault) {
            throw fault;
        }

        @Override
        public void askIfEnded(Activator.Identity asked) {
            if (world.activators().stream().anyMatch(activator -> activator.id.equals(asked.id()) && activator.ended)) {
                tell(gateway, told -> told.activatorEnded(asked.id(), time.instant()));
            }
        }

        private void sendRoute(SimulatedActivator activator) {
            Route sent = route;
            FeedPosition at = position;
            if (sent != null) {
                activator.feed.send(() -> activator.apply(sent, at));
            }
        }
    }
}
