package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.Decision;
import java.time.Duration;

/** A kubelet's pauses between restarts: none, then 10 s doubling to 5 minutes. Ten minutes of running forgive all. */
@Decision
record RestartBackoff(int exits) {
    static final RestartBackoff NONE = new RestartBackoff(0);

    RestartBackoff afterRunOf(Duration run) {
        return new RestartBackoff(run.toMinutes() >= 10 ? 1 : Math.min(exits + 1, 10));
    }

    Duration pause() {
        return exits <= 1 ? Duration.ZERO : Duration.ofSeconds(Math.min(300, 10L << (exits - 2)));
    }
}
