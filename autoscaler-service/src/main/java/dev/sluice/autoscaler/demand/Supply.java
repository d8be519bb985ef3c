package dev.sluice.autoscaler.demand;

import java.time.Duration;
import java.util.List;

/**
 * The pods that count toward a revision's wanted number.
 *
 * @param ready those that take requests
 * @param starting how long each of those that are on their way has taken so far, longest first
 * @param useless those that are neither: broken, or out of an activator's rotation
 */
public record Supply(int ready, List<Duration> starting, int useless) {
    public int total() {
        return ready + starting.size() + useless;
    }
}
