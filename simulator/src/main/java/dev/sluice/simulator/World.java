package dev.sluice.simulator;

import dev.sluice.contract.ServiceId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;

/** One service with its clients, activators, pods and autoscaler. The same seed and script give the same run. */
public final class World {
    static final ServiceId SERVICE = new ServiceId("default", "shop");

    private final long seed;
    private final Timeline time;
    private final Cluster cluster;
    private final Clients clients;
    private final Deployments deployments = new Deployments(this);
    private final List<SimulatedActivator> activators = new ArrayList<>();
    private final List<Integer> podsBySecond = new ArrayList<>();
    private final Autoscaler autoscaler;

    private World(long seed, Function<World, Autoscaler> autoscaler) {
        this.seed = seed;
        this.time = new Timeline(seed);
        this.cluster = new Cluster(time);
        this.clients = new Clients(time, activators);
        this.autoscaler = autoscaler.apply(this);
        addActivator();
        time.every(1, 0, () -> podsBySecond.add(pods()));
    }

    public static World seeded(long seed) {
        return new World(seed, SluiceAutoscaler::new);
    }

    public static World withKnative(long seed) {
        return new World(seed, KnativeAutoscaler::new);
    }

    public World deploy(App app, Settings settings) {
        deployments.deploy(app, settings);
        return this;
    }

    /** Runs until the condition holds, and returns how many seconds that took. */
    public double runUntil(BooleanSupplier condition, double atMostSeconds) {
        double start = time.now();
        while (!condition.getAsBoolean()) {
            if (time.now() - start >= atMostSeconds) {
                throw new AssertionError(
                        "Seed " + seed + ": not so after " + atMostSeconds + " s; " + deployments.ready());
            }
            runFor(0.25);
        }
        return time.now() - start;
    }

    public World runFor(double seconds) {
        time.runUntil(time.now() + seconds);
        return this;
    }

    public SimulatedActivator addActivator() {
        var activator = new SimulatedActivator("activator-" + activators.size(), this);
        activators.add(activator);
        return activator;
    }

    /** The pods that hold resources now: parked, starting, serving or draining. */
    public int pods() {
        return (int) cluster.pods().stream().filter(pod -> !pod.signalled).count();
    }

    public List<SimulatedPod> parked() {
        return cluster.pods().stream()
                .filter(pod -> pod.isParked() && !pod.signalled)
                .toList();
    }

    /** {@link #pods} at each whole second so far. */
    public List<Integer> podsBySecond() {
        return podsBySecond;
    }

    public int mostPods() {
        return Collections.max(podsBySecond);
    }

    public long seed() {
        return seed;
    }

    public Timeline time() {
        return time;
    }

    public Cluster cluster() {
        return cluster;
    }

    public Clients clients() {
        return clients;
    }

    public Deployments deployments() {
        return deployments;
    }

    public List<SimulatedActivator> activators() {
        return activators;
    }

    public SluiceAutoscaler sluice() {
        return (SluiceAutoscaler) autoscaler;
    }

    Autoscaler autoscaler() {
        return autoscaler;
    }

    double openSeconds() {
        return clients.openSeconds();
    }

    /** Gives free slots to waiting requests, the oldest first. */
    void releaseWaiting() {
        List<SimulatedActivator> hopeful = new ArrayList<>(activators);
        while (!hopeful.isEmpty()) {
            SimulatedActivator next =
                    Collections.min(hopeful, Comparator.comparingDouble(SimulatedActivator::oldestArrival));
            if (!next.sendOne()) {
                hopeful.remove(next);
            }
        }
    }
}
