package dev.sluice.activator.client;

import dev.sluice.activator.admission.Cause;
import dev.sluice.activator.admission.Refusal;
import dev.sluice.contract.Durations;
import java.time.Duration;

/** How many clients may be connected, and how slow they may be. */
public record ClientLimits(int connections, Duration headTimeout, Duration bodyTimeout, Duration keepAliveTimeout) {
    Refusal bodyPaused() {
        return Cause.SLOW_CLIENT.because(
                "The request's body paused for longer than " + Durations.text(bodyTimeout) + ".");
    }
}
