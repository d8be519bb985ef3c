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

    /** A slot for every caller, reached in strides, so that each stride's gain can be seen; 0 if no queue stands. */
    public int pods(Demand demand) {
        // Random arrivals make a short queue look level for a moment.
        int proof = previous.waiting() > previous.inFlight() ? 1 : 3;
        return standingSeconds >= proof ? Math.min(demand.podsForEveryRequest(), 4 * previousReady + 4) : 0;
    }
}
