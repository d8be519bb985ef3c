package dev.sluice.autoscaler.demand;

import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a revision's pods were seen to do: how long they take to start and to serve, and how much they can carry. */
public final class PodModel {
    private static final double ASSUMED_SERVICE_SECONDS = 0.1;
    private static final double ASSUMED_START_SECONDS = 5;

    /** Knative's default target, for a revision that is scaled by requests per second and has no hard limit. */
    private static final double ASSUMED_CONCURRENCY = 100;

    private static final int COMPARED_SAMPLES = 5;

    /** For so many samples after a pile-up, slow responses are its echo and say nothing of the app. */
    private static final int ECHO_SAMPLES = 60;

    private final Deque<Traffic> recent = new ArrayDeque<>();
    private double serviceSeconds;
    private double unloadedSeconds;
    private double startSeconds;
    private double carries;
    private double piledRatePerPod;
    private int echo;
    private int stalledSeconds;
    private int secondsSinceStarts;
    private double usualRatePerPod;

    /** Each is 0 until it has been seen. */
    public record Memory(double serviceSeconds, double unloadedSeconds, double startSeconds, double carries) {
        /** What a new revision may assume from an older one: not its limits, which it may have been made to lift. */
        public Memory forSuccessor() {
            return new Memory(serviceSeconds, 0, startSeconds, 0);
        }
    }

    public double serviceSeconds() {
        return serviceSeconds > 0 ? serviceSeconds : ASSUMED_SERVICE_SECONDS;
    }

    public double startSeconds() {
        return startSeconds > 0 ? startSeconds : ASSUMED_START_SECONDS;
    }

    /** The requests that make one pod full: the user's target, or fewer if pods were seen to work on fewer at once. */
    public double width(RevisionPlan plan) {
        int hardLimit = plan.requests().containerConcurrency();
        double stated = plan.scaling().metric() == Scaling.Metric.CONCURRENCY
                ? plan.scaling().target()
                : hardLimit > 0 ? hardLimit : ASSUMED_CONCURRENCY;
        return knowsItsLimit() ? Math.min(stated, carries) : stated;
    }

    /** The arrival rate that one pod serves at its target and utilisation. */
    public double ratePerPod(RevisionPlan plan) {
        double byConcurrency = width(plan) / serviceSeconds();
        boolean byRate = plan.scaling().metric() == Scaling.Metric.RPS;
        return plan.scaling().utilisation()
                * (byRate ? Math.min(plan.scaling().target(), byConcurrency) : byConcurrency);
    }

    public boolean knowsItsLimit() {
        return carries > 0;
    }

    /** Whether requests have piled up inside the pods lately, so that their number there overstates the load. */
    public boolean hasPiledUp() {
        return echo > 0;
    }

    public void started(Duration took) {
        double seconds = took.toMillis() / 1e3;
        startSeconds = startSeconds > 0 ? toward(startSeconds, seconds, 0.3) : seconds;
    }

    /** The limit that pods showed was not theirs: they delivered more when given more, or more pods did not. */
    public void forgetLimit() {
        carries = 0;
        echo = 0;
    }

    /** Learns from one second. */
    public void sample(Traffic traffic, Supply supply) {
        int readyPods = supply.ready();
        echo = Math.max(0, echo - 1);
        stalledSeconds = traffic.inFlight() > 0 && traffic.completionRate() == 0 ? stalledSeconds + 1 : 0;
        boolean cold =
                readyPods == 0 || (serviceSeconds > 0 && !supply.starting().isEmpty());
        secondsSinceStarts = cold ? 0 : secondsSinceStarts + 1;
        double ratePerPod = traffic.completionRate() / Math.max(1, readyPods);
        // Pods that deliver less than they just did are held up by something else, and show nothing of their limit.
        if (ratePerPod >= 0.8 * usualRatePerPod && isPilingUp(traffic)) {
            // Pods that have only just come dilute the rate.
            piledRatePerPod = hasPiledUp() ? Math.max(piledRatePerPod, ratePerPod) : ratePerPod;
            echo = ECHO_SAMPLES;
        }
        usualRatePerPod = toward(usualRatePerPod, ratePerPod, 0.1);
        if (traffic.completionRate() > 0) {
            learnServiceTime(traffic);
        } else if (traffic.waiting() > 0 && stalledSeconds > serviceSeconds()) {
            serviceSeconds = longestBelievable(traffic);
        }
        if (hasPiledUp()) {
            serviceSeconds = unloadedSeconds;
            carries = Math.max(1, piledRatePerPod * unloadedSeconds);
        } else if (traffic.completionRate() > 0 && traffic.serviceSeconds() < 1.2 * unloadedSeconds) {
            // A limit that is never felt is doubted, by 2% a minute: the pile-up may have had another cause.
            carries *= 1 + 0.02 / 60;
        }
        recent.addFirst(traffic);
        if (recent.size() > COMPARED_SAMPLES) {
            recent.removeLast();
        }
    }

    /**
     * The mark of a pod at its limit: it holds as many requests or more, finishes no more of them, and each takes
     * longer. Work that has merely become slower finishes fewer, or has a service time that jumps and then stays.
     */
    private boolean isPilingUp(Traffic now) {
        double rate = now.completionRate();
        if (rate < 2
                || unloadedSeconds == 0
                || now.serviceSeconds() < 2 * unloadedSeconds
                || (now.inFlight() - now.streams()) / rate
                        < Math.max(now.serviceSeconds(), 2 * unloadedSeconds + 0.5)) {
            return false;
        }
        return recent.stream()
                .anyMatch(earlier -> Math.abs(earlier.completionRate() - rate) <= 0.25 * rate
                        && now.serviceSeconds() >= 1.25 * earlier.serviceSeconds()
                        && earlier.serviceSeconds() >= 1.25 * unloadedSeconds
                        && now.inFlight() >= earlier.inFlight());
    }

    private void learnServiceTime(Traffic traffic) {
        double seen = Math.max(1e-5, traffic.serviceSeconds());
        double weight = traffic.completionRate() / (traffic.completionRate() + 2);
        serviceSeconds =
                Math.min(longestBelievable(traffic), serviceSeconds > 0 ? toward(serviceSeconds, seen, weight) : seen);
        if (unloadedSeconds == 0) {
            unloadedSeconds = seen;
        } else if (seen < unloadedSeconds) {
            unloadedSeconds = toward(unloadedSeconds, seen, weight / 2);
        } else if (!hasPiledUp()) {
            unloadedSeconds = toward(unloadedSeconds, Math.min(seen, 2 * unloadedSeconds), 0.05);
        }
    }

    /**
     * A cold JVM's first answers must not size a backlog. The belief at most doubles per request; while requests wait,
     * per second; and not at all while pods start, which can slow those that serve, or for a quarter of a start
     * time after.
     */
    private double longestBelievable(Traffic traffic) {
        if (traffic.waiting() == 0) {
            return serviceSeconds() * Math.pow(2, traffic.completionRate());
        }
        return serviceSeconds() * (secondsSinceStarts <= Math.max(2, startSeconds() / 4) ? 1 : 2);
    }

    private static double toward(double belief, double seen, double weight) {
        return belief + weight * (seen - belief);
    }

    public Memory memory() {
        return new Memory(serviceSeconds, unloadedSeconds, startSeconds, carries);
    }

    public void restore(Memory memory) {
        serviceSeconds = memory.serviceSeconds();
        unloadedSeconds = memory.unloadedSeconds();
        startSeconds = memory.startSeconds();
        carries = memory.carries();
    }
}
