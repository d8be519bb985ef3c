package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.autoscaler.window.SlidingPeak;
import dev.sluice.autoscaler.window.Windows;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.route.Backend;
import dev.sluice.contract.route.Route;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The baseline: Knative's signal, which is every open request, through the same window stage and its 2 s tick. It is
 * treated kindly: its samples are exact and never late, and it drains the idlest pods.
 */
final class KnativeAutoscaler implements Autoscaler {
    private final World world;
    private final SlidingPeak delay = new SlidingPeak();
    private final Set<SimulatedPod> draining = new LinkedHashSet<>();
    private @Nullable ServicePlan plan;
    private @Nullable Windows windows;
    private double openSeconds;
    private double holdOneUntil;
    private boolean proven;
    private boolean publishing;
    private int named;

    KnativeAutoscaler(World world) {
        this.world = world;
        world.cluster().watch((pod, exists) -> publishSoon());
        world.time().every(1, 0.5, this::tick);
    }

    @Override
    public void plan(ServicePlan next) {
        plan = next;
        windows = new Windows(revision().scaling().window());
        publishSoon();
    }

    @Override
    public void report(SimulatedActivator sender, ActivatorReport report) {
        if (plan != null && sender.waiting() > 0 && staying().isEmpty()) {
            holdOneUntil = world.time().now() + revision().scaling().window().toSeconds();
            resize(1);
        }
    }

    private void tick() {
        if (windows == null) {
            return;
        }
        Scaling scaling = revision().scaling();
        double concurrency = world.openSeconds() - openSeconds;
        openSeconds += concurrency;
        int ready = (int) staying().stream().filter(pod -> pod.ready).count();
        Instant now = world.time().instant();
        windows.sample(scaling, concurrency / (scaling.target() * scaling.utilisation()), ready, now);
        if (ready == 0 && !staying().isEmpty()) {
            holdOneUntil = world.time().now() + scaling.window().toSeconds();
        }
        proven |= ready >= scaling.initialScale();
        int floor = Math.max(
                Math.max(scaling.minScale(), proven ? 0 : scaling.initialScale()),
                world.time().now() < holdOneUntil ? 1 : 0);
        int pods = Math.max(
                floor, delay.ask(windows.pods(), scaling.scaleDownDelay(), now).pods());
        resize(scaling.maxScale() > 0 ? Math.min(pods, scaling.maxScale()) : pods);
    }

    private void resize(int wanted) {
        for (SimulatedPod pod : List.copyOf(draining)) {
            if (pod.inFlight() == 0) {
                world.cluster().stop(pod.name);
                draining.remove(pod);
            }
        }
        List<SimulatedPod> staying = staying();
        for (int pods = staying.size(); pods < wanted; pods++) {
            world.cluster().create(revision().id(), "pod-" + named++, null);
        }
        staying.stream()
                .sorted(Comparator.comparing((SimulatedPod pod) -> pod.ready)
                        .thenComparing(SimulatedPod::inFlight)
                        .thenComparing(pod -> pod.createdAt, Comparator.reverseOrder()))
                .limit(Math.max(0, staying.size() - wanted))
                .forEach(draining::add);
        publishSoon();
    }

    private void publishSoon() {
        if (!publishing && plan != null) {
            publishing = true;
            world.time().after(0.01, this::publish);
        }
    }

    private void publish() {
        publishing = false;
        List<Backend.Endpoint> endpoints = staying().stream()
                .filter(pod -> pod.ready)
                .map(pod -> new Backend.Endpoint(pod.name, new Address("192.0.2.1", 8080)))
                .toList();
        var backend = new Backend(revision().id(), revision().requests(), endpoints, Integer.MAX_VALUE, null, null);
        var route = new Route(World.SERVICE, requireNonNull(plan).splits(), List.of(backend));
        world.activators().forEach(activator -> activator.apply(route, new FeedPosition("baseline", 0)));
    }

    private List<SimulatedPod> staying() {
        return world.cluster().pods().stream()
                .filter(pod -> !pod.signalled && !draining.contains(pod))
                .toList();
    }

    private RevisionPlan revision() {
        return requireNonNull(plan).revisions().get(0);
    }
}
