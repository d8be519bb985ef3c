package dev.sluice.rollout.verdict;

/**
 * What the evidence says.
 *
 * @param doubtful it is not enough, and leans against the canary
 */
public record Verdict(Answer answer, boolean doubtful, String evidence) {
    /** The three answers. */
    public enum Answer {
        WORSE,
        WITHIN_MARGIN,
        NOT_ENOUGH_EVIDENCE
    }
}
