package dev.sluice.gateway.admin.dashboard.api;

import dev.sluice.contract.pod.Fault;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A pod, as the autoscaler knows it. */
public record Pod(
        String name,
        String revision,
        State state,
        @Nullable String address,
        int inFlight,
        int restarts,
        Instant createdAt,
        @Nullable Fault fault) {

    public enum State {
        PARKING,
        PARKED,
        STARTING,
        SERVING,
        UNREADY,
        BROKEN,
        LEAVING,
        DRAINING,
        STOPPING
    }
}
