package dev.sluice.simulator;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A pod: a few workers, and a queue inside for what they can't take up. */
public final class SimulatedPod {
    final RevisionId revision;
    final String name;
    final Instant createdAt;
    final App app;
    boolean ready;
    boolean signalled;
    boolean lost;
    int restarts;

    @Nullable
    Fault fault;

    @Nullable
    Instant endsAt;

    @Nullable
    String parkedWith;

    /** It has a sandbox, which a parked pod gets ahead of its start. */
    boolean networked = true;

    private final Timeline time;
    private final RandomGenerator random;
    private final Queue<Runnable> queued = new ArrayDeque<>();
    private int inFlight;
    private int busyWorkers;
    private double busySeconds;
    private double warmAt = Double.NaN;

    SimulatedPod(RevisionId revision, String name, App app, Timeline time, RandomGenerator random) {
        this.revision = revision;
        this.name = name;
        this.app = app;
        this.time = time;
        this.random = random;
        this.createdAt = time.instant();
    }

    public String name() {
        return name;
    }

    public boolean isParked() {
        return parkedWith != null;
    }

    public int inFlight() {
        return inFlight;
    }

    /** Tells {@code outcome} whether the request was served. */
    void serve(Request request, Consumer<Boolean> outcome) {
        if (!ready || signalled || inFlight >= app.failsAbove) {
            time.after(0.001, () -> outcome.accept(false));
            return;
        }
        warmAt = Double.isNaN(warmAt) ? time.now() + app.firstAnswerSeconds : warmAt;
        inFlight++;
        queued.add(() -> {
            request.begunAt = time.now();
            time.at(app.finishTime(Math.max(warmAt, time.now()), random), () -> {
                inFlight--;
                busyWorkers--;
                busySeconds += time.now() - request.begunAt;
                work();
                outcome.accept(!signalled && random.nextDouble() >= app.failureShare);
            });
        });
        work();
    }

    /** The time that workers have spent on requests since the last call. */
    double takeBusySeconds() {
        double seconds = busySeconds;
        busySeconds = 0;
        return seconds;
    }

    private void work() {
        while (busyWorkers < app.workers && !queued.isEmpty()) {
            busyWorkers++;
            queued.remove().run();
        }
    }

    Pod seen() {
        Address address = networked ? new Address("192.0.2.1", 8080) : null;
        return new Pod(
                revision,
                name,
                name,
                createdAt,
                address,
                ready && !signalled,
                restarts,
                endsAt,
                lost,
                fault,
                Map.of(),
                null,
                parkedWith);
    }
}
