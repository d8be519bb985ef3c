package dev.sluice.simulator;

import java.time.Instant;
import java.util.PriorityQueue;
import java.util.SplittableRandom;

/** Virtual time, in seconds from the start of a run, and the one source of chance. */
public final class Timeline {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");

    private final PriorityQueue<Event> events = new PriorityQueue<>();
    private final SplittableRandom random;
    private double now;
    private long scheduled;

    private record Event(double at, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return at != other.at ? Double.compare(at, other.at) : Long.compare(order, other.order);
        }
    }

    Timeline(long seed) {
        random = new SplittableRandom(seed);
    }

    public double now() {
        return now;
    }

    public Instant instant() {
        return START.plusNanos(Math.round(now * 1e9));
    }

    /** A stream of its own for each user, so that a fault in one part doesn't change the traffic in another. */
    public SplittableRandom newRandom() {
        return random.split();
    }

    public void at(double time, Runnable action) {
        events.add(new Event(Math.max(now, time), scheduled++, action));
    }

    public void after(double seconds, Runnable action) {
        at(now + seconds, action);
    }

    public void every(double seconds, double first, Runnable action) {
        at(first, () -> {
            every(seconds, first + seconds, action);
            action.run();
        });
    }

    void runUntil(double end) {
        while (!events.isEmpty() && events.element().at() <= end) {
            Event next = events.remove();
            now = next.at();
            next.action().run();
        }
        now = end;
    }
}
