package dev.sluice.rollout.walk;

/**
 * The shares that matter at one moment of a walk.
 *
 * @param goal where this step ends
 * @param ahead where the next does; its pods start during this one
 * @param reserve what must stay possible at once, such as taking all traffic back from a canary
 * @param end where the walk ends
 */
public record Stride(Shares now, Shares goal, Shares ahead, Shares reserve, Shares end) {
    boolean receives(String revision) {
        return Math.max(goal.of(revision), end.of(revision)) > now.of(revision);
    }

    int mostOf(String revision) {
        return Math.max(
                Math.max(now.of(revision), goal.of(revision)), Math.max(ahead.of(revision), reserve.of(revision)));
    }
}
