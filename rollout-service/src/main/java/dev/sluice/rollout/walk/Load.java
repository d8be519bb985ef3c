package dev.sluice.rollout.walk;

import static java.util.Objects.requireNonNull;

import java.util.Map;

/**
 * A service's load, and what each revision would need to carry a share of it.
 *
 * @param active a revision of the walk has had a request within its window
 * @param basePods the pods that carried all traffic when the walk began. Targets are often wrong, and these were not
 * @param loadPods what the autoscaler's windows need for the busiest revision, which counts open streams too
 */
public record Load(Map<String, Side> sides, boolean active, double arrivalRate, int basePods, int loadPods) {
    /** A measured need wavers, so a share may rise once this much of it is met. That is still well under full. */
    private static final double ENOUGH = 0.85;

    public Side side(String revision) {
        return requireNonNull(sides.get(revision));
    }

    /** The pods that a revision should have for this share. */
    public int podsFor(Side side, int percent) {
        return active ? podsToReserve(side, percent) : 0;
    }

    /** The same, were the load that the walk began with to return. */
    int podsToReserve(Side side, int percent) {
        return side.withinMaximum((int) Math.ceil(Math.max(base(), measured(side)) * percent / 100 - 1e-9));
    }

    /** The share that a revision's ready pods can carry. In a hurry they may be full; otherwise they keep headroom. */
    int carries(Side side, boolean hurry) {
        if (!active) {
            return 100;
        }
        if (side.isAtMaximum()) {
            double best = sides.values().stream().mapToDouble(Load::rate).max().orElseThrow();
            // No more can come, so all that counts is whether requests would fare worse than where they are.
            return rate(side) >= 0.8 * best ? 100 : carriesWhenFull(side, side.readyPods());
        }
        double whole = hurry
                ? Math.max(base(), measured(side)) * side.scaling().utilisation()
                : Math.max(base(), ENOUGH * measured(side));
        return share(side.readyPods(), whole);
    }

    int carriesWhenFull(Side side, int pods) {
        return pods == 0 ? 0 : share(pods, measured(side) * side.scaling().utilisation());
    }

    private int base() {
        return Math.max(1, basePods);
    }

    private double measured(Side side) {
        return arrivalRate / side.ratePerPod();
    }

    private static double rate(Side side) {
        return side.readyPods() * side.ratePerPod();
    }

    private static int share(int pods, double podsForAll) {
        return (int) Math.min(100, 100 * pods / podsForAll + 1e-9);
    }
}
