package dev.sluice.activator.admission;

import dev.sluice.contract.load.Outcomes;

/** One revision's counts since the last report. */
final class Tally {
    final Latencies toHead = new Latencies();
    long arrived;
    long completed;
    long serviceNanos;
    long busyNanos;
    long failed;

    private final Latencies inPod = new Latencies();
    private long tries;
    private long failedTries;

    void ended(long nanosToHead, boolean failure) {
        toHead.add(nanosToHead);
        if (failure) {
            failed++;
        }
    }

    void tried(PodState pod, long nanosInPod, boolean failure) {
        tries++;
        if (failure) {
            failedTries++;
        } else if (!pod.warming) {
            inPod.add(nanosInPod);
        }
    }

    boolean isEmpty() {
        return arrived == 0 && busyNanos == 0 && tries == 0 && toHead.isEmpty();
    }

    Outcomes outcomes() {
        return new Outcomes(tries, failedTries, inPod.toList());
    }
}
