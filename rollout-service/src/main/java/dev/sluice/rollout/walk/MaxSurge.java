package dev.sluice.rollout.walk;

/** The pods that a rollout may have beyond those that the service needs: a number, or a percentage of them. */
public record MaxSurge(int amount, boolean percent) {
    public static final MaxSurge DOUBLE = new MaxSurge(100, true);

    int pods(int needed) {
        return percent ? (int) Math.ceil(needed * (amount / 100.0)) : amount;
    }
}
