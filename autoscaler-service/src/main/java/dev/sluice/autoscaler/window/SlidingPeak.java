package dev.sluice.autoscaler.window;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The most pods that were asked for within a span of time, and when. */
public final class SlidingPeak {
    /** Oldest first, and falling: an ask that a later and larger one covers can never be the peak. */
    private final Deque<Ask> asks = new ArrayDeque<>();

    /** A number of pods, and when it was last asked for. */
    public record Ask(int pods, Instant at) {}

    /** The standing ask is kept without its time, so that a steady service's memory stays the same. */
    public record Memory(List<Ask> earlier, int standing) {}

    public Ask ask(int pods, Duration span, Instant now) {
        while (!asks.isEmpty() && asks.getLast().pods() <= pods) {
            asks.removeLast();
        }
        asks.addLast(new Ask(pods, now));
        while (asks.size() > 1 && !now.isBefore(asks.getFirst().at().plus(span))) {
            asks.removeFirst();
        }
        return asks.getFirst();
    }

    public Memory memory() {
        return asks.isEmpty()
                ? new Memory(List.of(), 0)
                : new Memory(
                        asks.stream().limit(asks.size() - 1L).toList(),
                        asks.getLast().pods());
    }

    public void restore(Memory memory, Instant now) {
        asks.addAll(memory.earlier());
        asks.addLast(new Ask(memory.standing(), now));
    }
}
