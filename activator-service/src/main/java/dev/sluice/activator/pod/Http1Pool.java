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

    /** One that is too old is closed, so that the new connection replaces it and the app is not left with more. */
    @Nullable
    Http1Connection take(boolean repeatable, long now) {
        while (!idle.isEmpty() && !idle.getFirst().socket().isActive()) {
            idle.removeFirst();
        }
        Http1Connection newest = idle.pollFirst();
        if (newest != null && !pod.keepAlive().allows(newest.idleFor(now), repeatable)) {
            newest.abort();
            return null;
        }
        return newest;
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
