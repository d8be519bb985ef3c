package dev.sluice.rollout.walk;

import dev.sluice.contract.plan.Walk;
import dev.sluice.contract.pod.Fault;

/**
 * Moves traffic no faster than capacity.
 *
 * @param tight one side has to shrink before the other can grow, so a single ready pod must do to begin with
 * @param mode how the receivers' pods are counted
 */
public record Pace(Load load, boolean tight, Mode mode) {

    /** How much a receiver must be able to carry. */
    public enum Mode {
        /** Each share with its headroom. */
        GRADUAL,
        /** The whole goal, for versions that must not mix. */
        ALL_AT_ONCE,
        /** Each share with full pods, to leave a bad revision. */
        HURRIED
    }

    public boolean mayReceive(String revision) {
        Side side = load.side(revision);
        return side.ready() || (tight && side.readyPods() > 0);
    }

    /** Whether a revision's ready pods can take this share now. */
    public boolean canTake(String revision, int percent) {
        return mayReceive(revision) && load.carries(load.side(revision), mode == Mode.HURRIED) >= percent;
    }

    /** The next shares. {@code walk} has the ceilings that come into force with them. */
    public Shares shift(Stride stride, Walk walk) {
        Shares next = stride.now();
        for (String receiver : stride.goal().above(stride.now())) {
            int goal = stride.goal().of(receiver);
            if (mode == Mode.ALL_AT_ONCE ? canTake(receiver, goal) : mayReceive(receiver)) {
                int carries = load.carries(load.side(receiver), mode == Mode.HURRIED);
                next = next.raise(receiver, Math.min(goal, carries), stride.goal());
            }
        }
        for (String giver : next.above(stride.end())) {
            next = relieve(giver, next, stride.end(), walk);
        }
        return next;
    }

    /** Why a revision can't take {@code percent} yet. */
    public String waitingFor(String revision, int percent) {
        Side side = load.side(revision);
        int pods = Math.max(side.ready() || tight ? 1 : side.firstScale(), load.podsFor(side, percent));
        String count = revision + " has " + side.readyPods() + " of the " + pods + " ready pods that it needs for "
                + percent + "%";
        Fault fault = side.fault();
        if (fault != null && side.lacksRoom()) {
            return count + ", and the cluster has no room for more: " + fault.message()
                    + " Lower the annotation sluice.dev/max-surge, down to 0, to swap pods within the room there is.";
        }
        if (fault != null) {
            return count + ": " + fault.message();
        }
        return side.isAtMaximum()
                ? revision + " is at its max-scale, and those pods can't carry " + percent + "%. Raise it, or abort."
                : count + ".";
    }

    /** A giver that can't carry what it has shares it by pods with a receiver, since fewer requests fail that way. */
    private Shares relieve(String giver, Shares shares, Shares end, Walk walk) {
        Side side = load.side(giver);
        Walk.Bounds bounds = walk.bounds().get(giver);
        int usable = bounds == null ? side.readyPods() : Math.min(side.readyPods(), bounds.ceiling());
        if (!side.isBroken() && !(tight && load.carriesWhenFull(side, usable) < shares.of(giver))) {
            return shares;
        }
        for (String receiver : end.above(shares)) {
            int ready = load.side(receiver).readyPods();
            if (mayReceive(receiver) && (ready > 0 || side.isBroken())) {
                int both = shares.of(giver) + shares.of(receiver);
                int fair = usable == 0 ? both : both * ready / (ready + usable);
                int points = Math.min(
                        Math.min(fair, end.of(receiver)) - shares.of(receiver), shares.of(giver) - end.of(giver));
                return shares.move(giver, receiver, points);
            }
        }
        return shares;
    }
}
