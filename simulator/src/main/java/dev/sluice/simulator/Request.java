package dev.sluice.simulator;

import org.jspecify.annotations.Nullable;

/** One request, from its arrival to its end. */
public final class Request {
    final double arrivedAt;
    final int lot;
    final Runnable whenDone;
    double sentAt = Double.NaN;
    double begunAt = Double.NaN;
    double endedAt = Double.NaN;
    boolean served;

    @Nullable
    String revision;

    @Nullable
    String pod;

    Request(double arrivedAt, int lot, Runnable whenDone) {
        this.arrivedAt = arrivedAt;
        this.lot = lot;
        this.whenDone = whenDone;
    }

    public double arrivedAt() {
        return arrivedAt;
    }

    public boolean isServed() {
        return served;
    }

    public @Nullable String revision() {
        return revision;
    }

    public @Nullable String pod() {
        return pod;
    }

    public double seconds() {
        return endedAt - arrivedAt;
    }

    /** The time until a worker took it up, in an activator's queue or a pod's. */
    public double queuedSeconds() {
        return (Double.isNaN(begunAt) ? endedAt : begunAt) - arrivedAt;
    }

    void end(boolean success, double now) {
        served = success;
        endedAt = now;
        whenDone.run();
    }
}
