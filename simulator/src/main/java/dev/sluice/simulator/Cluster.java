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

    /** The part of a start that a parked pod has behind it. */
    private static final double SANDBOX_SECONDS = 0.9;

    private final Timeline time;
    private final SplittableRandom random;
    private final Map<String, SimulatedPod> pods = new LinkedHashMap<>();
    private final Map<String, App> apps = new HashMap<>();
    private BiConsumer<SimulatedPod, Boolean> watcher = (pod, exists) -> {};
    private int quota = Integer.MAX_VALUE;
    private Parking parking = Parking.ALLOWED;
    private int created;
    private int refusals;

    /** What the runtime and its admission policies make of parked pods. */
    public enum Parking {
        ALLOWED,
        CREATE_REFUSED,
        WAKE_REFUSED,
        UNKNOWN
    }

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

    public void setParking(Parking policy) {
        parking = policy;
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
        if (pod.isParked()) {
            return;
        }
        pod.ready = false;
        pod.fault = fault(Fault.Kind.CRASH);
        pod.restarts++;
        changed(pod);
        boot(pod, 0);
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

    PodSetOrder.Receipt take(PodSetOrder order) {
        String park = parking == Parking.UNKNOWN ? null : order.park();
        List<String> started = new ArrayList<>();
        List<String> unwakeable = new ArrayList<>();
        Fault refusal = null;
        for (String name : park == null ? order.start() : List.of(park)) {
            if (!pods.containsKey(name)) {
                if (pods.size() >= quota || (park != null && parking == Parking.CREATE_REFUSED)) {
                    refusals++;
                    refusal = fault(Fault.Kind.REFUSED);
                    break;
                }
                create(
                        order.revision(),
                        name,
                        park == null ? null : order.template().fingerprint());
            }
            SimulatedPod pod = requireNonNull(pods.get(name));
            if (pod.isParked() && parking == Parking.WAKE_REFUSED) {
                unwakeable.add(name);
                continue;
            }
            if (pod.isParked() && park == null && pod.endsAt == null) {
                wake(pod);
            }
            started.add(name);
        }
        return new PodSetOrder.Receipt(
                started,
                refusal,
                unwakeable.isEmpty() ? null : new PodSetOrder.Unwakeable(unwakeable, "The scenario says so."));
    }

    /** Creates a pod that starts at once, or one that is parked with this fingerprint. */
    void create(RevisionId revision, String name, @Nullable String parkedWith) {
        var pod = new SimulatedPod(revision, name, requireNonNull(apps.get(revision.name())), time, random);
        pod.parkedWith = parkedWith;
        pod.networked = parkedWith == null;
        pods.put(name, pod);
        created++;
        changed(pod);
        if (parkedWith == null) {
            boot(pod, 0);
        } else {
            time.after(SANDBOX_SECONDS, () -> {
                pod.networked = true;
                changed(pod);
            });
        }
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

    private void wake(SimulatedPod pod) {
        pod.parkedWith = null;
        changed(pod);
        boot(pod, pod.networked ? SANDBOX_SECONDS : 0);
    }

    private void boot(SimulatedPod pod, double secondsSaved) {
        Fault.Kind kind = pod.app.fault;
        double seconds = kind == null
                ? Math.max(0.05, pod.app.startSeconds - secondsSaved) * random.nextDouble(0.95, 1.05)
                : 0.5;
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
                    boot(pod, 0);
                });
            } else if (kind != null) {
                time.after(5, () -> boot(pod, 0));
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
