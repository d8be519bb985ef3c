package dev.sluice.autoscaler.scale;

import dev.sluice.autoscaler.demand.Demand;
import dev.sluice.autoscaler.demand.StandingQueue;
import dev.sluice.autoscaler.demand.Supply;
import dev.sluice.autoscaler.demand.Traffic;
import dev.sluice.autoscaler.window.SlidingPeak;
import java.time.Duration;
import java.time.Instant;

/**
 * The answer to an overload, which doesn't wait for a window. The pods that clear the backlog are wanted only while
 * it lasts. Those that the arrivals need are kept for one stable window more, until its average has caught up.
 */
final class Surge {
    /** One second of rates, and a late report. */
    private static final Duration AFTERMATH = Duration.ofMillis(1500);

    private final StandingQueue standing = new StandingQueue();
    private final SlidingPeak kept = new SlidingPeak();
    private Instant queuedAt = Instant.EPOCH;
    private boolean overloaded;
    private int steadyPods;
    private int peakSteadyPods;

    void sample(Traffic traffic, Supply supply) {
        standing.sample(traffic, supply);
    }

    /** Whether requests wait, or did within the second that the rates cover. */
    boolean isQueueing(Instant now) {
        return now.isBefore(queuedAt.plus(AFTERMATH));
    }

    /** The pods that are needed at once; 0 unless requests wait. */
    int backlogPods(Demand demand, Supply supply, Instant now) {
        if (demand.backlog() == 0) {
            return 0;
        }
        queuedAt = now;
        int toAdd = demand.podsToAdd();
        int forCallers = standing.pods(demand);
        overloaded |= toAdd > 0 || forCallers > supply.total();
        if (!overloaded) {
            return 0;
        }
        peakSteadyPods = Math.max(peakSteadyPods, forCallers);
        int forBacklog = toAdd > 0 ? supply.total() + toAdd : supply.ready() + demand.startingPodsToKeep();
        return Math.max(forBacklog, Math.min(peakSteadyPods, demand.podsForEveryRequest()));
    }

    /** The pods that recent overloads showed to be needed. Call it after {@link #backlogPods}. */
    SlidingPeak.Ask keptPods(Demand demand, Supply supply, Duration window, Instant now) {
        if (!overloaded) {
            return kept.ask(0, window, now);
        }
        if (!isQueueing(now)) {
            overloaded = false;
            peakSteadyPods = 0;
            return kept.ask(steadyPods, window, now);
        }
        // Early estimates are rough, so the largest is kept only as far as its pods have been paid for.
        steadyPods = demand.steadyPods();
        peakSteadyPods = Math.max(peakSteadyPods, steadyPods);
        SlidingPeak.Ask paid = kept.ask(Math.min(peakSteadyPods, supply.ready()), window, now);
        return paid.pods() >= steadyPods ? paid : new SlidingPeak.Ask(steadyPods, now);
    }

    SlidingPeak.Memory memory() {
        return kept.memory();
    }

    void restore(SlidingPeak.Memory memory, Instant now) {
        kept.restore(memory, now);
    }
}
