package dev.sluice.activator.admission;

/** One revision's rule for sending a request again, and the budget that keeps retries from multiplying an outage. */
public final class Retries {
    static final int MOST_TRIES = 3;
    static final double FIRST_BUDGET = 200;
    static final double EARNED_PER_REQUEST = 0.2;
    static final double EARNED_PER_SECOND = 10;
    private static final double LARGEST_BUDGET = 1000;

    /** Whether a request is sent again, or why not. */
    public enum Verdict {
        RETRY("It is sent again."),
        MAY_HAVE_RUN("The request may have run and its method is not idempotent, so it was not sent again."),
        BODY_NOT_KEPT("The request's body was too large to keep, so it was not sent again."),
        OUT_OF_TRIES("That was the last of " + MOST_TRIES + " tries."),
        OUT_OF_BUDGET("So many requests to this revision fail that this one was not sent again.");

        private final String reason;

        Verdict(String reason) {
            this.reason = reason;
        }

        public String reason() {
            return reason;
        }
    }

    private double budget = FIRST_BUDGET;
    private long toppedUpAt;

    Retries(long now) {
        toppedUpAt = now;
    }

    void requestArrived() {
        budget = Math.min(LARGEST_BUDGET, budget + EARNED_PER_REQUEST);
    }

    /**
     * A pod that was not reached costs neither a try nor budget: it leaves rotation, which bounds such moves.
     *
     * @param tries those that reached a pod, this one included
     */
    Verdict judge(Failure failure, boolean idempotent, boolean bodyKept, int tries, long now) {
        if (failure == Failure.UNREACHED) {
            return Verdict.RETRY;
        }
        if (failure != Failure.DECLINED && !idempotent) {
            return Verdict.MAY_HAVE_RUN;
        }
        if (!bodyKept) {
            return Verdict.BODY_NOT_KEPT;
        }
        if (tries >= MOST_TRIES) {
            return Verdict.OUT_OF_TRIES;
        }
        if (now > toppedUpAt) {
            double earned = EARNED_PER_SECOND * (now - toppedUpAt) / 1e9;
            budget = Math.max(budget, Math.min(FIRST_BUDGET, budget + earned));
            toppedUpAt = now;
        }
        if (budget < 1) {
            return Verdict.OUT_OF_BUDGET;
        }
        budget--;
        return Verdict.RETRY;
    }
}
