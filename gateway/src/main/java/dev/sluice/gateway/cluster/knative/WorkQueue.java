package dev.sluice.gateway.cluster.knative;

import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Works on each key that has news, never on two threads at once. A key waits in it at most once. */
final class WorkQueue<K> implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(WorkQueue.class);
    private static final int THREADS = 4;
    private static final long FIRST_PAUSE_MILLIS = 250;
    private static final long LONGEST_PAUSE_MILLIS = 16_000;

    private final Predicate<K> work;
    private final ScheduledExecutorService threads;
    private final Set<K> waiting = new HashSet<>();
    private final Set<K> running = new HashSet<>();
    private final Set<K> pausing = new HashSet<>();
    private final Map<K, Long> pauses = new HashMap<>();

    /** {@code work} says whether it is done. If not, or if it throws, it is repeated ever more rarely. */
    WorkQueue(String name, Predicate<K> work) {
        this.work = work;
        this.threads = Executors.newScheduledThreadPool(THREADS, task -> new Thread(task, name));
    }

    synchronized void add(K key) {
        if (waiting.add(key) && !running.contains(key)) {
            later(() -> take(key), 0);
        }
    }

    @Override
    public synchronized void close() {
        threads.shutdownNow();
    }

    private void take(K key) {
        begin(key);
        boolean done = false;
        try {
            done = work.test(key);
        } catch (RuntimeException e) {
            // A conflict only says that the watch is behind.
            if (!(e instanceof ClusterApi.Refusal refusal && refusal.status == 409) && !threads.isShutdown()) {
                log.warn("Could not keep up with {}, and will try again: {}", key, brief(e));
            }
        } finally {
            end(key, done);
        }
    }

    private synchronized void begin(K key) {
        waiting.remove(key);
        running.add(key);
    }

    private synchronized void end(K key, boolean done) {
        running.remove(key);
        if (waiting.contains(key)) {
            later(() -> take(key), 0);
        }
        if (done) {
            pauses.remove(key);
        } else if (pausing.add(key)) {
            long pause =
                    pauses.merge(key, FIRST_PAUSE_MILLIS, (last, first) -> Math.min(2 * last, LONGEST_PAUSE_MILLIS));
            later(() -> resume(key), pause);
        }
    }

    private synchronized void resume(K key) {
        pausing.remove(key);
        add(key);
    }

    private void later(Runnable task, long millis) {
        if (!threads.isShutdown()) {
            var unused = threads.schedule(task, millis, TimeUnit.MILLISECONDS);
        }
    }

    /** The API server's complaint about an invalid object may quote its values, which must not reach the log. */
    private static String brief(RuntimeException e) {
        return e instanceof ClusterApi.Refusal refusal && (refusal.status == 400 || refusal.status == 422)
                ? "the API server found an object invalid"
                : e.toString();
    }
}
