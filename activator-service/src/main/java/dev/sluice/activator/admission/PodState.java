package dev.sluice.activator.admission;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.route.Backend;

/** One pod as this activator knows it. */
public final class PodState {
    final Lane lane;
    final PodHealth health = new PodHealth();
    final long routedAt;

    int inFlight;

    /** Those in flight whose response has not begun. */
    int unanswered;

    long answers;
    boolean warming;

    private final Backend.Endpoint endpoint;
    private final KeepAlive keepAlive = new KeepAlive();
    private volatile boolean routed = true;

    PodState(Lane lane, Backend.Endpoint endpoint, long now) {
        this.lane = lane;
        this.endpoint = endpoint;
        this.routedAt = now;
    }

    public String name() {
        return endpoint.pod();
    }

    public Address address() {
        return endpoint.address();
    }

    public KeepAlive keepAlive() {
        return keepAlive;
    }

    public boolean isRouted() {
        return routed;
    }

    /** Not even a refusal comes back from it. */
    public boolean hasVanished() {
        return health.hasVanished();
    }

    void setRouted(boolean routed) {
        this.routed = routed;
    }
}
