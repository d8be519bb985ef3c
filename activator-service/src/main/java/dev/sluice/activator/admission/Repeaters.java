package dev.sluice.activator.admission;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;

/** Users on a sticky split who have just met a failure. Their retries are that failure again, and no new evidence. */
final class Repeaters {
    private static final long ECHO = Duration.ofSeconds(10).toNanos();
    private static final int MOST = 1024;

    private final Map<Integer, Long> failedAt = new LinkedHashMap<>();

    /** Whether this try of this user is evidence. */
    boolean counts(int user, boolean failed, long now) {
        Long last = failedAt.get(user);
        if (last != null && now - last < ECHO) {
            return false;
        }
        failedAt.remove(user);
        if (failed) {
            failedAt.put(user, now);
        }
        if (failedAt.size() > MOST) {
            failedAt.remove(failedAt.keySet().iterator().next());
        }
        return true;
    }
}
