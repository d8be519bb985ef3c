package dev.sluice.gateway.admin.dashboard.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One change of a service's traffic, running or over. */
public record Rollout(
        int number,
        Phase phase,
        Hold hold,
        String message,
        @Nullable String waitingFor,
        Instant startedAt,
        @Nullable Instant endedAt,
        Map<String, Integer> from,
        Map<String, Integer> intended,
        @Nullable Map<String, Integer> effective,
        @Nullable Canary canary) {

    public enum Phase {
        JUDGING,
        MOVING,
        ROLLING_BACK,
        SUCCEEDED,
        ROLLED_BACK,
        SUPERSEDED
    }

    public enum Hold {
        NONE,
        PAUSED,
        AWAITING_APPROVAL,
        HALTED
    }

    public enum Answer {
        WORSE,
        WITHIN_MARGIN,
        NOT_ENOUGH_EVIDENCE
    }

    public record Canary(
            String revision,
            String stable,
            List<Integer> steps,
            int step,
            long secondsAtStep,
            Verdict verdict,
            Map<String, Test> tests) {}

    public record Verdict(Answer answer, boolean doubtful, String evidence) {}

    public record Test(Count canary, Count stable, double likelihoodRatio) {}

    public record Count(long bad, long all) {
        public double share() {
            return all == 0 ? 0 : (double) bad / all;
        }
    }

    public boolean isRunning() {
        return endedAt == null;
    }

    public boolean isGoingForward() {
        return phase == Phase.JUDGING || phase == Phase.MOVING;
    }

    public boolean isTurnedBack() {
        return phase == Phase.ROLLING_BACK || phase == Phase.ROLLED_BACK;
    }
}
