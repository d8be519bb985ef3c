package dev.sluice.activator.admission;

import java.time.Duration;

/**
 * Whether a pod is in rotation. Any failure takes it out at once, and an accepted connection brings it back. After a
 * lone failure that is tried straight away, so a healthy pod is out for one round trip; a pod that goes on failing
 * waits longer each time.
 */
final class PodHealth {
    private static final int FORGIVEN = 2;
    private static final long FIRST_PAUSE = Duration.ofMillis(25).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofMillis(500).toNanos();

    private boolean out;
    private boolean probing;
    private int strikes;
    private volatile boolean vanished;

    boolean isIn() {
        return !out;
    }

    /** Out, and for more than a mishap. */
    boolean isFailing() {
        return out && (vanished || strikes > FORGIVEN);
    }

    boolean hasVanished() {
        return vanished;
    }

    /** The requests that fail together count as one strike. */
    void failed() {
        if (!out) {
            out = true;
            strikes++;
        }
    }

    void answered() {
        if (!out) {
            strikes = 0;
        }
    }

    /** False if a probe is already under way. */
    boolean startProbe() {
        boolean free = !probing;
        probing = true;
        return free;
    }

    long pauseBeforeProbe() {
        return !out || strikes <= FORGIVEN
                ? 0
                : Math.min(LONGEST_PAUSE, FIRST_PAUSE << Math.min(strikes - FORGIVEN - 1, 10));
    }

    void probed(Reach reach) {
        probing = false;
        vanished = reach == Reach.SILENT;
        out = reach != Reach.ACCEPTED;
        if (out) {
            strikes++;
        }
    }
}
