package dev.sluice.autoscaler.scale;

import static dev.sluice.contract.Durations.text;

import dev.sluice.autoscaler.demand.Demand;
import dev.sluice.autoscaler.demand.PodModel;
import dev.sluice.autoscaler.demand.Returns;
import dev.sluice.autoscaler.demand.SoftLimit;
import dev.sluice.autoscaler.demand.Supply;
import dev.sluice.autoscaler.demand.Traffic;
import dev.sluice.autoscaler.window.PanicRule;
import dev.sluice.autoscaler.window.SlidingPeak;
import dev.sluice.autoscaler.window.Windows;
import dev.sluice.contract.capacity.Observation;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.plan.Walk;
import dev.sluice.contract.pod.Hpa;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** Decides one revision's number of pods: load and overload or an HPA's count, then floors, then the delay, then the maximum. */
public final class Scaler {
    private static final double FULLEST_AHEAD = 0.9;
    private static final double RECENT_WEIGHT = 0.3;

    private final PodModel model;
    private final Windows windows;
    private final Surge surge = new Surge();
    private final Returns returns = new Returns();
    private final SoftLimit softLimit = new SoftLimit();
    private final SlidingPeak trend = new SlidingPeak();
    private final SlidingPeak rollout = new SlidingPeak();
    private final SlidingPeak adopted = new SlidingPeak();
    private final SlidingPeak delay = new SlidingPeak();
    private final SlidingPeak retention = new SlidingPeak();
    private final HpaDemand hpa;
    private double arrivalRate;
    private double recentRate;
    private Instant activeAt = Instant.EPOCH;
    private @Nullable Instant provenAt;
    private int wanted;

    /** What a restart must not forget. It stays the same while a revision is idle. */
    public record Memory(
            Windows.Memory windows,
            SlidingPeak.Memory surge,
            SlidingPeak.Memory trend,
            SlidingPeak.Memory rollout,
            SlidingPeak.Memory adopted,
            SlidingPeak.Memory delay,
            SlidingPeak.Memory retention,
            Instant activeAt,
            @Nullable Instant provenAt,
            int wanted) {}

    public Scaler(Duration stableWindow, PodModel model, HpaDemand hpa) {
        this.hpa = hpa;
        this.model = model;
        this.windows = new Windows(stableWindow);
    }

    /** A request has come, or is still open. */
    public void sawRequest(Instant now) {
        activeAt = now.truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    }

    /** Keeps pods that an earlier autoscaler started for reasons that were not stored, until load speaks for itself. */
    public void adopt(int pods, Scaling scaling, Instant now) {
        adopted.ask(pods, scaling.window(), now);
        wanted = Math.max(wanted, pods);
    }

    /** Takes in one second. Returns its load, in pods. */
    public double sample(RevisionPlan plan, Traffic traffic, Supply supply, Instant now) {
        model.sample(traffic, supply);
        arrivalRate = Demand.smoothedRate(arrivalRate, traffic, model);
        recentRate += (arrivalRate - recentRate) * RECENT_WEIGHT;
        var demand = new Demand(plan, model, traffic, supply, arrivalRate);
        surge.sample(traffic, supply);
        returns.sample(traffic, supply.ready(), demand.backlog() > supply.ready(), model.serviceSeconds());
        if (returns.ceiling() <= supply.total()) {
            model.forgetLimit();
        }
        if (plan.requests().containerConcurrency() == 0) {
            softLimit.sample(traffic, supply, demand, model, model.width(plan));
        }
        boolean strained = traffic.waiting() > 0 || surge.isQueueing(now) || model.hasPiledUp();
        double load = Math.min(returns.ceiling(), demand.load(strained));
        windows.sample(plan.scaling(), load, supply.ready(), now);
        windows.lowerPeakTo(returns.ceiling());
        return load;
    }

    /** Decides, at any moment. Unless {@code allHeard}, some of the traffic is unknown. */
    public ScaleDecision decide(
            RevisionPlan plan, Walk.Bounds bounds, Traffic traffic, Supply supply, boolean allHeard, Instant now) {
        Scaling scaling = plan.scaling();
        noteProgress(plan, supply, now);
        // A rollout's floor outlasts it by one window, in which the average still has the revision's smaller share.
        int floor = rollout.ask(bounds.floor(), scaling.window(), now).pods();
        Want want = scaling.metric().needsHpa()
                ? hpa.want(scaling, !isProven() || isNew(scaling, now) ? scaling.initialScale() : 0, floor, wanted)
                : forRequests(plan, floor, traffic, supply, now);
        if (!allHeard) {
            want = want.atLeast(wanted, Reason.SILENCE, () -> "an activator is not reporting, so none is removed");
        }
        int unbounded = want.pods();
        if (scaling.maxScale() > 0) {
            want = want.atMost(
                    scaling.maxScale(),
                    Reason.MAX_SCALE,
                    () -> unbounded + " are wanted, but max-scale is " + scaling.maxScale());
        }
        want = want.atMost(
                bounds.ceiling(),
                Reason.SURGE_BUDGET,
                () -> unbounded + " are wanted, but a rollout needs the room (sluice.dev/max-surge)");
        wanted = want.pods();
        return ScaleDecision.of(now, wanted, want.reason(), want.because().get(), inputs(plan, traffic, supply));
    }

    /** What a rollout needs to know of this revision. */
    public Observation.Seen seen(RevisionPlan plan, int pods, Outcomes outcomes, Instant now) {
        return new Observation.Seen(
                isActive(plan.scaling(), now),
                recentRate,
                model.ratePerPod(plan),
                loadPods(plan.scaling()),
                pods,
                outcomes);
    }

    /** The HPA that goes with the last decision; null for a revision that is scaled by its requests. */
    public @Nullable Hpa hpa(Scaling scaling) {
        return scaling.metric().needsHpa() ? hpa.order(scaling) : null;
    }

    public boolean isProven() {
        return provenAt != null;
    }

    /** Whether samples of no traffic would change nothing any more. */
    public boolean isAtRest() {
        return wanted == 0 && windows.pods() == 0 && !windows.isPanicking();
    }

    public int softLimit(RevisionPlan plan, int activators) {
        return softLimit.perActivator(model.width(plan), activators);
    }

    private void noteProgress(RevisionPlan plan, Supply supply, Instant now) {
        if (provenAt == null && supply.ready() >= firstScale(plan.scaling())) {
            provenAt = now;
        } else if (provenAt == null && plan.proven()) {
            provenAt = Instant.EPOCH;
        }
        // A start that a request asked for goes on after its caller has left, and idleness begins when it is done.
        if (supply.ready() == 0 && !supply.starting().isEmpty() && isActive(plan.scaling(), now)) {
            sawRequest(now);
        }
    }

    private Want forRequests(RevisionPlan plan, int floor, Traffic traffic, Supply supply, Instant now) {
        Scaling scaling = plan.scaling();
        var demand = new Demand(plan, model, traffic, supply, Demand.smoothedRate(arrivalRate, traffic, model));
        int mostAtOnce = demand.areStartsCongested() ? supply.total() : PanicRule.upperRate(scaling, supply.ready());
        int mostUseful = Math.min(returns.ceiling(), mostAtOnce);
        int backlogPods = Math.min(mostUseful, surge.backlogPods(demand, supply, now));

        Want want = withFloors(forLoad(scaling, demand, supply, mostUseful, now), scaling, now);
        want = want.atLeast(floor, Reason.ROLLOUT, () -> but("a rollout asked for " + floor));
        // The long average lags behind a rise. When a floor goes, it must not take pods that are at work.
        int busy = Math.min(Math.min(wanted, supply.ready()), Math.min(mostUseful, windows.recentPods()));
        want = want.atLeast(busy, Reason.IN_USE, () -> but("the last seconds needed " + busy));
        // Pods for a backlog may be called off while they start; once they serve, the delay covers them too.
        want = delayed(want, Math.min(backlogPods, supply.ready()), scaling, now)
                .atLeast(backlogPods, Reason.BACKLOG, () -> backlogWords(demand, traffic));
        if (want.pods() == returns.ceiling()) {
            want = new Want(want.pods(), Reason.NO_GAIN, this::noGainWords);
        }
        return want;
    }

    private Want forLoad(Scaling scaling, Demand demand, Supply supply, int mostUseful, Instant now) {
        int load = windows.loadPods();
        SlidingPeak.Ask kept = surge.keptPods(demand, supply, scaling.window(), now);
        Want want = load == 0
                ? new Want(0, Reason.IDLE, () -> "no request within the window of " + text(scaling.window()))
                : new Want(
                        load, Reason.LOAD, () -> "the load of the last " + text(scaling.window()) + " needs " + load);
        if (windows.isPanicking()) {
            want = want.atLeast(
                    windows.pods(),
                    Reason.PANIC,
                    () -> but("it rose sharply, and that peak is kept for " + text(scaling.window())));
        }
        // Only what would overflow the pods is ordered ahead, so with quick starts the headroom alone does the work.
        double ahead = windows.forecast(model.startSeconds()) * scaling.utilisation() / FULLEST_AHEAD;
        int forecast = trend.ask(ahead > 1 ? PanicRule.roundUp(ahead) : 0, scaling.window(), now)
                .pods();
        return want.atLeast(
                        forecast,
                        Reason.TREND,
                        () -> but("it is rising, and pods take "
                                + text(Duration.ofSeconds(Math.round(model.startSeconds()))) + " to start"))
                .atLeast(
                        kept.pods(),
                        Reason.SURGE,
                        () -> but("arrivals needed " + kept.pods() + " when requests queued " + ago(kept.at(), now)))
                .atMost(
                        mostUseful,
                        Reason.LOAD,
                        () -> but(
                                demand.areStartsCongested()
                                        ? "no more are ordered while most starts are overdue"
                                        : "pods come no faster than max-scale-up-rate"));
    }

    private Want withFloors(Want load, Scaling scaling, Instant now) {
        Want want = load;
        if (isActive(scaling, now)) {
            int floor = scaling.activationScale();
            want = want.atLeast(
                    floor,
                    Reason.ACTIVE,
                    () -> "there was a request within the window of " + text(scaling.window())
                            + (floor > 1 ? ", and activation-scale is " + floor : ""));
        }
        int found = adopted.ask(0, scaling.window(), now).pods();
        return want.atLeast(found, Reason.ADOPTED, () -> but(found + " were found running, with no record of why"))
                .atLeast(scaling.minScale(), Reason.MIN_SCALE, () -> but("min-scale is " + scaling.minScale()))
                .atLeast(
                        isProven() ? 0 : scaling.initialScale(),
                        Reason.INITIAL_SCALE,
                        () -> "a new revision starts with its initial-scale");
    }

    private Want delayed(Want want, int alsoAsked, Scaling scaling, Instant now) {
        SlidingPeak.Ask asked = delay.ask(Math.max(want.pods(), alsoAsked), scaling.scaleDownDelay(), now);
        Want held = want.atLeast(
                asked.at().isBefore(now) ? asked.pods() : 0,
                Reason.SCALE_DOWN_DELAY,
                () -> but(asked.pods() + (asked.pods() == 1 ? " was" : " were") + " asked for " + ago(asked.at(), now)
                        + " and scale-down-delay is " + text(scaling.scaleDownDelay())));
        // After the delay, or each halving would wait for a whole delay of its own.
        held = held.atLeast(
                Math.min(wanted, windows.pods()),
                Reason.DOWN_RATE,
                () -> but("pods go no faster than max-scale-down-rate"));
        // Even with no delay, a new revision's pods wait one window for its traffic to be routed and measured.
        if (isNew(scaling, now)) {
            held = held.atLeast(
                    scaling.initialScale(),
                    Reason.INITIAL_SCALE,
                    () -> but("a new revision keeps its initial-scale for " + text(scaling.window())));
        }
        return held.atLeast(
                retention
                        .ask(Math.min(1, held.pods()), scaling.retention(), now)
                        .pods(),
                Reason.RETENTION,
                () -> but("the last pod is retained for " + text(scaling.retention())));
    }

    private boolean isNew(Scaling scaling, Instant now) {
        return provenAt != null && now.isBefore(provenAt.plus(scaling.window()));
    }

    private int loadPods(Scaling scaling) {
        return scaling.metric().needsHpa() ? hpa.pods(wanted) : windows.loadPods();
    }

    private boolean isActive(Scaling scaling, Instant now) {
        return now.isBefore(activeAt.plus(scaling.window()));
    }

    private static int firstScale(Scaling scaling) {
        int pods = Math.max(scaling.initialScale(), scaling.minScale());
        return scaling.maxScale() > 0 ? Math.min(pods, scaling.maxScale()) : pods;
    }

    private String but(String words) {
        return "load needs " + windows.loadPods() + ", but " + words;
    }

    private static String ago(Instant then, Instant now) {
        return text(Duration.between(then, now).truncatedTo(ChronoUnit.SECONDS)) + " ago";
    }

    private static String backlogWords(Demand demand, Traffic traffic) {
        return demand.backlog() + (demand.backlog() == 1 ? " request waits" : " requests wait") + ", and "
                + Math.round(traffic.arrivalRate()) + " arrived in the last second";
    }

    private String noGainWords() {
        return "requests wait, but these pods deliver no more than " + returns.basePods()
                + " did, so the limit is in something that they share";
    }

    private ScaleDecision.Inputs inputs(RevisionPlan plan, Traffic traffic, Supply supply) {
        return new ScaleDecision.Inputs(
                traffic.arrivalRate(),
                traffic.concurrency(),
                traffic.waiting(),
                supply.ready(),
                supply.starting().size(),
                loadPods(plan.scaling()),
                model.width(plan),
                model.serviceSeconds(),
                model.startSeconds());
    }

    public Memory memory() {
        return new Memory(
                windows.memory(),
                surge.memory(),
                trend.memory(),
                rollout.memory(),
                adopted.memory(),
                delay.memory(),
                retention.memory(),
                activeAt,
                provenAt,
                wanted);
    }

    public void restore(Memory memory, Instant now) {
        windows.restore(memory.windows());
        surge.restore(memory.surge(), now);
        trend.restore(memory.trend(), now);
        rollout.restore(memory.rollout(), now);
        adopted.restore(memory.adopted(), now);
        delay.restore(memory.delay(), now);
        retention.restore(memory.retention(), now);
        activeAt = memory.activeAt();
        provenAt = memory.provenAt();
        wanted = memory.wanted();
    }
}
