package dev.sluice.autoscaler.demand;

import dev.sluice.autoscaler.window.PanicRule;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import java.util.List;

/**
 * The arithmetic of one moment's demand.
 *
 * <p>While pods keep up, demand is the concurrency in them, as in Knative. Once they don't, the number of open
 * requests measures how long the overload has lasted, not how large it is, and counting it is what makes Knative
 * overshoot. Demand is then arrival rate over what a pod delivers, and the backlog is a debt to be paid off once.
 */
public final class Demand {
    private final RevisionPlan plan;
    private final PodModel model;
    private final Traffic traffic;
    private final Supply supply;
    private final double width;
    private final double ratePerPod;
    private final double arrivalRate;

    /** Takes the arrival rate as {@link #smoothedRate} gives it. */
    public Demand(RevisionPlan plan, PodModel model, Traffic traffic, Supply supply, double arrivalRate) {
        this.plan = plan;
        this.model = model;
        this.traffic = traffic;
        this.supply = supply;
        this.arrivalRate = arrivalRate;
        this.width = model.width(plan);
        this.ratePerPod =
                Math.max(width / model.serviceSeconds(), traffic.completionRate() / Math.max(1, supply.ready()));
    }

    /** Spreads arrivals over one service time: twenty 5 s requests in one second are 20 at once, not 100. */
    public static double smoothedRate(double aSecondAgo, Traffic traffic, PodModel model) {
        return aSecondAgo + (traffic.arrivalRate() - aSecondAgo) * -Math.expm1(-1 / model.serviceSeconds());
    }

    /** This second's load for the windows, in pods. */
    public double load(boolean strained) {
        double concurrency = traffic.concurrency();
        if (strained) {
            // Long requests stay in their pods after the arrivals that brought them are forgotten.
            concurrency = Math.max(concurrencyFor(arrivalRate), model.serviceSeconds() >= 1 ? concurrency : 0);
        }
        return podsFor(concurrency, traffic.arrivalRate());
    }

    /** The pods that the arrivals need for good, if they go on. */
    public int steadyPods() {
        return PanicRule.roundUp(podsFor(concurrencyFor(sureRate()), sureRate()));
    }

    /** A slot for every open request: Knative's answer, and the most that can be of any use. */
    public int podsForEveryRequest() {
        return PanicRule.roundUp(traffic.open() / (width * plan.scaling().utilisation()));
    }

    /** The pods to start now so that the backlog is gone a few seconds after they are ready. */
    public int podsToAdd() {
        double horizon = model.startSeconds() + clearSeconds();
        double unserved = unserved(sureRate(), horizon, supply.starting().size());
        int pods = PanicRule.roundUp(unserved / takenByNewPod(clearSeconds()));
        return Math.max(0, Math.min(pods, podsForEveryRequest() - supply.total() + supply.useless()));
    }

    /** How many of the starting pods the backlog still needs. Generous, so that noise cancels none. */
    public int startingPodsToKeep() {
        int starting = supply.starting().size();
        if (starting == 0) {
            return 0;
        }
        double horizon = secondsLeft(starting - 1) + clearSeconds();
        int needed = PanicRule.roundUp(unserved(arrivalRate, horizon, 0) / takenByNewPod(clearSeconds()));
        return Math.min(starting, 2 * Math.max(0, needed) + 1);
    }

    /**
     * Whether most pods are still starting, and well past their time. More would only lengthen that line, and on a
     * crowded node they take the CPU from those that serve, which then seem to need yet more.
     */
    public boolean areStartsCongested() {
        List<Duration> starting = supply.starting();
        return starting.size() > Math.max(2, supply.ready() / 2)
                && starting.get(starting.size() / 2).toMillis() / 1e3 > 1.25 * model.startSeconds() + 1;
    }

    /** Whether a pod is expected within the next few seconds. */
    public boolean isHelpNear() {
        return !supply.starting().isEmpty() && secondsLeft(0) < 5;
    }

    /** Requests that wait, in an activator or in a pod that holds more than it works on. */
    public int backlog() {
        double inPods = traffic.inFlight() - traffic.streams() - 2 * width * supply.ready();
        return traffic.waiting() + (model.hasPiledUp() ? (int) Math.max(0, inPods) : 0);
    }

    /** The requests that would still wait after {@code horizon} seconds, given the first {@code starting} pods. */
    private double unserved(double rate, double horizon, int starting) {
        double freePods = Math.max(0, supply.ready() - traffic.streams() / width);
        double unserved = backlog() + (rate - freePods * ratePerPod) * horizon;
        for (int pod = 0; pod < starting; pod++) {
            unserved -= takenByNewPod(horizon - secondsLeft(pod));
        }
        return unserved;
    }

    private double takenByNewPod(double seconds) {
        return width + ratePerPod * seconds;
    }

    private double secondsLeft(int startingPod) {
        return Math.max(
                0, model.startSeconds() - supply.starting().get(startingPod).toMillis() / 1e3);
    }

    /** Callers who have waited a minute for a start gain little from the last seconds, and those cost most pods. */
    private double clearSeconds() {
        return Math.max(3, Math.min(6.5, model.startSeconds() / 4));
    }

    /** One second's count of arrivals, less the part that may be chance. What pods are finishing is never chance. */
    private double sureRate() {
        double seconds = Math.max(1, model.serviceSeconds());
        double lowerBound = arrivalRate - 1.5 * Math.sqrt(arrivalRate / seconds);
        return Math.max(lowerBound, Math.min(arrivalRate, traffic.completionRate()));
    }

    private double concurrencyFor(double rate) {
        double most = Math.max(traffic.open(), traffic.concurrency());
        return Math.min(most, rate / ratePerPod * width + traffic.streams());
    }

    private double podsFor(double concurrency, double rate) {
        Scaling scaling = plan.scaling();
        double byConcurrency = concurrency / Math.max(0.01, width * scaling.utilisation());
        if (scaling.metric() != Scaling.Metric.RPS) {
            return byConcurrency;
        }
        double byRate = rate / Math.max(0.01, scaling.target() * scaling.utilisation());
        boolean limited = plan.requests().containerConcurrency() > 0 || model.knowsItsLimit();
        return limited ? Math.max(byRate, byConcurrency) : byRate;
    }
}
