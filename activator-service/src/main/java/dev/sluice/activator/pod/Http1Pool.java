package dev.sluice.activator.pod;

import dev.sluice.activator.admission.PodState;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** The idle connections to one pod. The most recent is used first, so that spare ones age and go. */
final class Http1Pool {
    private static final int MOST_IDLE = 1024;

    private final PodState pod;
    private final Deque<Http1Connection> idle = new ArrayDeque<>();

    Http1Pool(PodState pod) {
        this.pod = pod;
    }

    @Nullable
    Http1Connection take(boolean repeatable, long now) {
        while (!idle.isEmpty() && !idle.getFirst().socket().isActive()) {
            idle.removeFirst();
        }
        return !idle.isEmpty() && pod.keepAlive().allows(idle.getFirst().idleFor(now), repeatable)
                ? idle.removeFirst()
                : null;
    }

    void put(Http1Connection connection) {
        idle.addFirst(connection);
        if (idle.size() > MOST_IDLE) {
            idle.removeLast().abort();
        }
    }

    /** True if none is left. An unrouted pod keeps none, as they could hold up its shutdown. */
    boolean retireIdle(long now) {
        boolean unwanted = !pod.isRouted() || pod.hasVanished();
        while (!idle.isEmpty()
                && (unwanted || !pod.keepAlive().allows(idle.getLast().idleFor(now), true))) {
            idle.removeLast().abort();
        }
        return idle.isEmpty();
    }
}
