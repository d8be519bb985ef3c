package dev.sluice.simulator;

import static java.util.Objects.requireNonNull;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.PodSetOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The gateway and what is behind it: pods start, fail as a kubelet would let them, and stop. */
public final class Cluster {
    private static final double STOP_SECONDS = 0.3;

    private final Timeline time;
    private final SplittableRandom random;
    private final Map<String, SimulatedPod> pods = new LinkedHashMap<>();
    private final Map<String, App> apps = new HashMap<>();
    private BiConsumer<SimulatedPod, Boolean> watcher = (pod, exists) -> {};
    private int quota = Integer.MAX_VALUE;
    private int created;
    private int refusals;

    Cluster(Timeline time) {
        this.time = time;
        this.random = time.newRandom();
    }

    public Collection<SimulatedPod> pods() {
        return pods.values();
    }

    /** How many pods there have been. */
    public int created() {
        return created;
    }

    /** How often the quota has refused a pod. */
    public int refusals() {
        return refusals;
    }

    public void setQuota(int mostPods) {
        quota = mostPods;
    }

    /** Deletes a pod from outside. Its drain hook holds the signal back until it is stopped or its grace is over. */
    public void evict(SimulatedPod pod, double graceSeconds) {
        if (pod.endsAt == null) {
            pod.endsAt = time.instant().plusMillis((long) (graceSeconds * 1000));
            changed(pod);
            time.after(graceSeconds, () -> stop(pod.name));
        }
    }

    /** The pod's node is declared lost. */
    public void lose(SimulatedPod pod) {
        pod.ready = false;
        pod.lost = true;
        changed(pod);
    }

    /** Ends a pod's process, which then starts again. */
    public void crash(SimulatedPod pod) {
        pod.ready = false;
        pod.fault = fault(Fault.Kind.CRASH);
        pod.restarts++;
        changed(pod);
        boot(pod);
    }

    void install(String revision, App app) {
        apps.put(revision, app);
    }

    /** Tells {@code listener} of every change, and whether the pod still exists. */
    void watch(BiConsumer<SimulatedPod, Boolean> listener) {
        watcher = listener;
    }

    @Nullable
    SimulatedPod find(String name) {
        return pods.get(name);
    }

    PodSetOrder.Receipt start(RevisionId revision, List<String> names) {
        List<String> started = new ArrayList<>();
        for (String name : names) {
            if (!pods.containsKey(name)) {
                if (pods.size() >= quota) {
                    refusals++;
                    return new PodSetOrder.Receipt(started, fault(Fault.Kind.REFUSED));
                }
                var pod = new SimulatedPod(revision, name, requireNonNull(apps.get(revision.name())), time, random);
                pods.put(name, pod);
                created++;
                changed(pod);
                boot(pod);
            }
            started.add(name);
        }
        return new PodSetOrder.Receipt(started, null);
    }

    void stop(String name) {
        SimulatedPod pod = pods.get(name);
        if (pod != null && !pod.signalled) {
            pod.signalled = true;
            pod.endsAt = time.instant();
            changed(pod);
            time.after(STOP_SECONDS, () -> {
                pods.remove(name);
                watcher.accept(pod, false);
            });
        }
    }

    private void boot(SimulatedPod pod) {
        Fault.Kind kind = pod.app.fault;
        double seconds = kind == null ? pod.app.startSeconds * random.nextDouble(0.95, 1.05) : 0.5;
        time.after(seconds, () -> {
            if (pod.signalled || pod.lost) {
                return;
            }
            pod.ready = kind == null;
            pod.fault = kind == null || kind == Fault.Kind.DEADLINE ? null : fault(kind);
            changed(pod);
            if (kind == Fault.Kind.CRASH) {
                time.after(pod.restarts == 0 ? 0 : Math.min(300, 5 * Math.pow(2, pod.restarts)), () -> {
                    pod.restarts++;
                    changed(pod);
                    boot(pod);
                });
            } else if (kind != null) {
                time.after(5, () -> boot(pod));
            }
        });
    }

    private void changed(SimulatedPod pod) {
        if (pods.containsKey(pod.name)) {
            watcher.accept(pod, true);
        }
    }

    private static Fault fault(Fault.Kind kind) {
        return new Fault(kind, kind.name(), "The scenario says so.");
    }
}
