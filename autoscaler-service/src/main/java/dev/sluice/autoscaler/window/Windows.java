package dev.sluice.autoscaler.window;

import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The window stage: a sample of load each second in, pods out every other second. */
public final class Windows {
    /** Knative's rates are per decision, so they keep their meaning only at its pace. */
    private static final int SECONDS_PER_DECISION = 2;

    private final PanicRule panic = new PanicRule();
    private Buckets load;
    private long lastSlot;
    private int loadPods;
    private int pods;
    private int recentPods;

    /** All but the time of the last decision. */
    public record Memory(
            Buckets.Memory load,
            PanicRule.Memory panic,
            int loadPods,
            int pods,
            @Nullable Integer recentPods) {}

    public Windows(Duration stableWindow) {
        load = new Buckets((int) stableWindow.toSeconds());
    }

    /** Takes this second's load, in pods. */
    public void sample(Scaling scaling, double podsOfLoad, int readyPods, Instant now) {
        long second = now.getEpochSecond();
        if (load.seconds() != scaling.window().toSeconds()) {
            // The cluster's default has changed.
            Buckets.Memory kept = load.memory();
            load = new Buckets((int) scaling.window().toSeconds());
            load.restore(kept);
        }
        load.append(second, podsOfLoad);
        if (second / SECONDS_PER_DECISION == lastSlot) {
            return;
        }
        lastSlot = second / SECONDS_PER_DECISION;
        int stableWidth = (int) scaling.window().toSeconds();
        int panicWidth = (int) Math.max(1, Math.round(stableWidth * scaling.panicWindowShare()));
        double stable = load.average(scaling.averaging(), stableWidth, second);
        loadPods = PanicRule.roundUp(stable);
        double recent = load.average(scaling.averaging(), panicWidth, second);
        recentPods = PanicRule.roundUp(recent);
        pods = panic.pods(scaling, stable, recent, readyPods, now);
    }

    /** What the stable window's average needs, before panic and rates. */
    public int loadPods() {
        return loadPods;
    }

    /** What the panic window's average needs. */
    public int recentPods() {
        return recentPods;
    }

    /** The load in pods after so many seconds, if it has been rising steadily; otherwise 0. */
    public double forecast(double secondsAhead) {
        return load.forecast(secondsAhead);
    }

    public int pods() {
        return pods;
    }

    public boolean isPanicking() {
        return panic.isPanicking();
    }

    public void lowerPeakTo(int most) {
        panic.lowerPeakTo(most);
    }

    public Memory memory() {
        return new Memory(load.memory(), panic.memory(), loadPods, pods, recentPods);
    }

    public void restore(Memory memory) {
        load.restore(memory.load());
        panic.restore(memory.panic());
        loadPods = memory.loadPods();
        pods = memory.pods();
        recentPods = Objects.requireNonNullElse(memory.recentPods(), 0);
    }
}
