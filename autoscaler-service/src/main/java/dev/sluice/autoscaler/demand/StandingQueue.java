package dev.sluice.autoscaler.demand;

/**
 * Notices a queue that neither grows nor shrinks. Its callers send their next request only when the last is answered,
 * or their requests never end, so the arrival rate only echoes what the pods deliver and says nothing of demand.
 */
public final class StandingQueue {
    private Traffic previous = Traffic.NONE;
    private int previousReady;
    private int openAtFirst;
    private int standingSeconds;

    public void sample(Traffic traffic, Supply supply) {
        if (previous.waiting() == 0) {
            openAtFirst = traffic.open();
        }
        boolean level = traffic.waiting() > 0
                && previous.waiting() > 0
                && supply.ready() > 0
                && supply.ready() == previousReady
                && Math.abs(traffic.open() - previous.open()) <= 1 + 0.03 * traffic.open()
                && Math.abs(traffic.arrivalRate() - traffic.completionRate()) <= 1 + 0.05 * traffic.completionRate();
        // A queue that has grown, with pods on their way, is level only in passing.
        boolean passing = !supply.starting().isEmpty() && traffic.open() > 1.25 * openAtFirst;
        standingSeconds = level && !passing ? standingSeconds + 1 : 0;
        previous = traffic;
        previousReady = supply.ready();
    }

    /** The pods that a standing queue calls for; 0 if none stands. */
    public int pods(Demand demand) {
        if (previous.waiting() > previous.inFlight()) {
            // A slot for every caller, reached in strides, so that each stride's gain can be seen.
            return standingSeconds > 0 ? Math.min(demand.podsForEveryRequest(), 4 * previousReady + 4) : 0;
        }
        // A short one is also what steady arrivals make in pods that are just full, and they need only headroom.
        return standingSeconds >= 3 ? demand.steadyPods() : 0;
    }
}
