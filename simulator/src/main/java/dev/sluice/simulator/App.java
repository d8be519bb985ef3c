package dev.sluice.simulator;

import dev.sluice.contract.pod.Fault;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** How a revision's pods behave. A scenario may change it at any moment. */
public final class App {
    double startSeconds = 1;
    double serviceSeconds = 0.1;
    double jitter;
    int workers = Integer.MAX_VALUE;
    int failsAbove = Integer.MAX_VALUE;
    double sharedRate = Double.POSITIVE_INFINITY;
    double firstAnswerSeconds;
    double failureShare;
    Fault.@Nullable Kind fault;

    private double sharedFreeAt;

    public App startingIn(double seconds) {
        startSeconds = seconds;
        return this;
    }

    public App serving(double seconds) {
        serviceSeconds = seconds;
        return this;
    }

    /** Spreads service times log-normally, with this standard deviation of their logarithm and the same mean. */
    public App withJitter(double sigma) {
        jitter = sigma;
        return this;
    }

    /** A pod works on this many requests at once, and queues the rest inside. */
    public App withWorkers(int count) {
        workers = count;
        return this;
    }

    public App failingAbove(int inFlight) {
        failsAbove = inFlight;
        return this;
    }

    /** Answers this share of requests with a 500. */
    public App failing(double share) {
        failureShare = share;
        return this;
    }

    /** All pods together finish no more than this per second, as behind one database. */
    public App sharing(double requestsPerSecond) {
        sharedRate = requestsPerSecond;
        return this;
    }

    /** A pod answers nothing for this long after its first request, as a cold JVM does. */
    public App warmingUpFor(double seconds) {
        firstAnswerSeconds = seconds;
        return this;
    }

    /** Pods that start from now on fail in this way; null mends them. */
    public App brokenBy(Fault.@Nullable Kind kind) {
        fault = kind;
        return this;
    }

    /** When a request that a worker takes up now will be done. */
    double finishTime(double now, RandomGenerator random) {
        double own = serviceSeconds * Math.exp(jitter * random.nextGaussian() - jitter * jitter / 2);
        sharedFreeAt = Math.max(sharedFreeAt, now) + 1 / sharedRate;
        return Math.max(now + own, sharedFreeAt);
    }
}
