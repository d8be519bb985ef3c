package dev.sluice.activator.net;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.netty.channel.EventLoop;
import java.util.HashSet;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One event loop, and the things on it that watch the time. One sweep serves them all, so a request sets no timer. Use
 * it only from its own thread.
 */
public final class Loop {
    private static final Logger log = LoggerFactory.getLogger(Loop.class);
    private static final long SWEEP_MILLIS = 100;

    /** Something with a deadline. */
    public interface Watcher {
        void tick(long now);
    }

    private final EventLoop events;
    private final Set<Watcher> watchers = new HashSet<>();

    Loop(EventLoop events) {
        this.events = events;
        var unused = events.scheduleWithFixedDelay(this::sweep, SWEEP_MILLIS, SWEEP_MILLIS, MILLISECONDS);
    }

    public EventLoop events() {
        return events;
    }

    public void watch(Watcher watcher) {
        watchers.add(watcher);
    }

    public void unwatch(Watcher watcher) {
        watchers.remove(watcher);
    }

    private void sweep() {
        long now = Clock.now();
        for (Watcher watcher : watchers.toArray(new Watcher[0])) {
            try {
                watcher.tick(now);
            } catch (RuntimeException e) {
                log.error("A deadline could not be checked", e);
            }
        }
    }
}
