package dev.sluice.activator.admission;

import dev.sluice.activator.slots.Outbox;

/** What admission asks of the world. None of these may block, or call back into admission. */
public interface Effects extends Outbox {
    /** The autoscaler should hear from this activator now. */
    void reportNow();

    /** Try to connect to the pod after the delay, and tell {@link Admission#probed}. */
    void probe(PodState pod, long delayNanos);
}
