package dev.sluice.activator.admission;

import dev.sluice.contract.Durations;
import dev.sluice.contract.plan.RequestRules;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Knative's three timeouts. The first two run from a request's arrival, so they bound its waiting too. */
public final class Timeouts {
    private Timeouts() {}

    /** How far a request has come. */
    public enum Stage {
        UNANSWERED,
        RESPONDING,
        /** A WebSocket, or whatever else the connection was switched to. */
        UPGRADED
    }

    /**
     * The timeout that has passed, if any.
     *
     * @param quietNanos the time since the response, or either side of an upgraded connection, last moved
     */
    public static @Nullable Refusal passed(RequestRules rules, Stage stage, long ageNanos, long quietNanos) {
        if (stage != Stage.UPGRADED && exceeds(ageNanos, rules.timeout())) {
            return Cause.REQUEST_TIMEOUT.because(
                    "The request took longer than timeoutSeconds, " + Durations.text(rules.timeout()) + ".");
        }
        if (stage == Stage.UNANSWERED && exceeds(ageNanos, rules.responseStartTimeout())) {
            return Cause.RESPONSE_START_TIMEOUT.because("No response began within responseStartTimeoutSeconds, "
                    + Durations.text(rules.responseStartTimeout()) + ".");
        }
        if (stage != Stage.UNANSWERED && exceeds(quietNanos, rules.idleTimeout())) {
            return Cause.IDLE_TIMEOUT.because("The response paused for longer than idleTimeoutSeconds, "
                    + Durations.text(rules.idleTimeout()) + ".");
        }
        return null;
    }

    private static boolean exceeds(long nanos, Duration limit) {
        return !limit.isZero() && nanos / 1_000_000 >= limit.toMillis();
    }
}
