package dev.sluice.activator.admission;

import java.time.Duration;

/**
 * How long a connection to one pod may have been idle and still be used. An app that closes an idle connection just as
 * a request is written to it leaves no way to tell whether that request ran, so the race has to be avoided.
 */
public final class KeepAlive {
    private static final long LONGEST = Duration.ofSeconds(30).toNanos();

    /** Below the idle timeout of any common server: a request that can't be repeated is not the one to find it out. */
    private static final long LONGEST_FOR_ONE_TRY = Duration.ofMillis(500).toNanos();

    /** A connection that closes sooner than this did not time out. */
    private static final long SHORTEST_TIMEOUT = Duration.ofMillis(20).toNanos();

    // Event loops race to lower it. A lost update is learnt again from the next close.
    private volatile long limit = LONGEST;

    public boolean allows(long idleNanos, boolean repeatable) {
        return idleNanos < limit && (repeatable || idleNanos < LONGEST_FOR_ONE_TRY);
    }

    public void podClosedAfter(long idleNanos) {
        if (idleNanos >= SHORTEST_TIMEOUT && idleNanos / 2 < limit) {
            limit = idleNanos / 2;
        }
    }
}
