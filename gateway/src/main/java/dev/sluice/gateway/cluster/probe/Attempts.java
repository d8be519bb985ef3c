package dev.sluice.gateway.cluster.probe;

import dev.sluice.contract.Decision;
import java.time.Duration;
import java.time.Instant;

/**
 * The extra probes that one container has had, and the pause that they call for.
 *
 * <p>Knocking at a closed port costs the app nothing, so that pause only follows the app's age: 3 ms through its first
 * second, then a fiftieth of the time since, which adds at most 2% to a slow start. A probe that the app has to refuse
 * is a line in its log, so each of those doubles the pause.
 */
@Decision
public record Attempts(Instant last, int refusals, int passesInARow) {
    static final Attempts NONE = new Attempts(Instant.EPOCH, 0, 0);

    private static final long SHORTEST_MILLIS = 3;
    private static final long LONGEST_MILLIS = 1000;
    private static final long FAST_START_MILLIS = 1000;

    Attempts and(Outcome outcome, Instant now) {
        return new Attempts(
                now,
                outcome == Outcome.FAILED ? Math.min(refusals + 1, 16) : refusals,
                outcome == Outcome.PASSED ? passesInARow + 1 : 0);
    }

    /** @param opened when the initial delay ended */
    Duration pause(Instant opened) {
        long forAge = (Duration.between(opened, last).toMillis() - FAST_START_MILLIS) / 50;
        return Duration.ofMillis(Math.min(LONGEST_MILLIS, Math.max(forAge, SHORTEST_MILLIS << refusals)));
    }
}
