package dev.sluice.autoscaler.demand;

import dev.sluice.autoscaler.window.PanicRule;
import org.jspecify.annotations.Nullable;

/**
 * How many requests a pod without a hard limit is given at once: twice its target, so that an overload stays in the
 * activators' queues, where new pods can take it. But a target is no limit, and an app may do more. So when no pod is
 * about to come, the limit is doubled for as long as that raises throughput and causes no failures.
 */
public final class SoftLimit {
    private static final int LARGEST = 1 << 20;
    private static final int REST_SECONDS = 30;

    private int widened;
    private @Nullable Traffic beforeTrial;
    private int secondsToWait;
    private int previousWaiting;

    public int perPod(double width) {
        return Math.max(widened, Math.max(2, PanicRule.roundUp(2 * width)));
    }

    /** An activator's part. It is never below half, because clients may all come through one of many activators. */
    public int perActivator(double width, int activators) {
        return activators > 1 ? (perPod(width) + 1) / 2 : perPod(width);
    }

    public void sample(Traffic traffic, Supply supply, Demand demand, PodModel model, double width) {
        int limit = perPod(width);
        boolean shrinking = traffic.waiting() < 0.9 * previousWaiting;
        boolean persistent = traffic.waiting() > 0 && previousWaiting > 0;
        previousWaiting = traffic.waiting();
        if (--secondsToWait > 0) {
            return;
        }
        if (beforeTrial != null) {
            double before = beforeTrial.completionRate();
            boolean failed = traffic.failureRate() > beforeTrial.failureRate() * 2 + 0.01 * before;
            beforeTrial = null;
            if (failed || (traffic.waiting() > 0 && traffic.completionRate() < 1.2 * before)) {
                widened /= 2;
                secondsToWait = REST_SECONDS;
                return;
            }
            if (traffic.waiting() > 0 && before > 0) {
                model.forgetLimit();
            }
        }
        boolean full = supply.ready() > 0 && traffic.inFlight() >= 0.45 * limit * supply.ready();
        if (persistent
                && full
                && !demand.isHelpNear()
                && (!shrinking || supply.starting().isEmpty())) {
            widened = Math.min(LARGEST, 2 * limit);
            beforeTrial = traffic;
            secondsToWait = traffic.completionRate() > 0 ? 1 + (int) Math.round(traffic.serviceSeconds()) : 1;
        } else if (traffic.waiting() == 0 && traffic.inFlight() < 0.25 * widened * Math.max(1, supply.ready())) {
            widened /= 2;
        }
    }
}
