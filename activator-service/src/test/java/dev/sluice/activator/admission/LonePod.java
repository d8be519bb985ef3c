package dev.sluice.activator.admission;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.route.Backend;

/** A pod of no revision, for what never gets as far as admission. */
public final class LonePod {
    private LonePod() {}

    public static PodState state() {
        return new PodState(null, new Backend.Endpoint("lone", new Address("127.0.0.1", 0)), 0);
    }
}
