package dev.sluice.autoscaler.demand;

/** Stops the adding of pods that add no throughput, as when they all wait for one slow database. */
public final class Returns {
    private static final double TELLING_GROWTH = 1.5;
    private static final int SECONDS_TO_SHOW = 5;
    private static final int FIRST_PAUSE_SECONDS = 30;
    private static final int LONGEST_PAUSE_SECONDS = 600;

    private int basePods;
    private double baseRate;
    private int fruitlessSeconds;
    private int pauseSeconds = FIRST_PAUSE_SECONDS;
    private int ceiling = Integer.MAX_VALUE;

    /** The most pods worth having. */
    public int ceiling() {
        return ceiling;
    }

    /** The pods that delivered as much as the present ones do. */
    public int basePods() {
        return basePods;
    }

    public void sample(Traffic traffic, int readyPods, boolean backlog, double serviceSeconds) {
        double rate = traffic.completionRate();
        if (!backlog || readyPods == 0) {
            startOver(0, 0);
        } else if (basePods == 0 || readyPods < basePods) {
            startOver(readyPods, rate);
        } else if (readyPods == basePods) {
            baseRate = (baseRate + rate) / 2;
        } else if (rate >= 1 + baseRate * (1 + 0.25 * (readyPods - basePods) / basePods)) {
            startOver(readyPods, rate);
        } else if (readyPods >= TELLING_GROWTH * basePods && traffic.arrivalRate() >= 5) {
            // With few arrivals, as in a batch of long jobs, a second's completions prove nothing.
            judge(readyPods, serviceSeconds);
        }
    }

    private void judge(int readyPods, double serviceSeconds) {
        fruitlessSeconds++;
        if (ceiling == Integer.MAX_VALUE) {
            // New pods show nothing until they have had time to finish requests.
            if (fruitlessSeconds >= Math.max(SECONDS_TO_SHOW, 2 * serviceSeconds)) {
                ceiling = readyPods;
                fruitlessSeconds = 0;
            }
        } else if (fruitlessSeconds >= pauseSeconds) {
            // The verdict may be wrong or out of date, so a few more are tried, ever more rarely.
            ceiling = readyPods + Math.max(1, readyPods / 4);
            pauseSeconds = Math.min(LONGEST_PAUSE_SECONDS, 2 * pauseSeconds);
            fruitlessSeconds = 0;
        }
    }

    private void startOver(int pods, double rate) {
        basePods = pods;
        baseRate = rate;
        fruitlessSeconds = 0;
        pauseSeconds = FIRST_PAUSE_SECONDS;
        ceiling = Integer.MAX_VALUE;
    }
}
