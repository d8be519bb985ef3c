package dev.sluice.activator.client;

import dev.sluice.activator.exchange.Proxy;
import java.time.Duration;
import java.util.function.BooleanSupplier;

/**
 * What the clients' connections on one event loop share.
 *
 * @param leaving true once this activator wants its clients to go elsewhere
 */
record Reception(Proxy proxy, ClientLimits limits, BooleanSupplier leaving) {
    /** How long a client gets to learn in an orderly way that the activator is leaving. */
    static final long NOTICE = Duration.ofSeconds(1).toNanos();

    boolean isLeaving() {
        return leaving.getAsBoolean();
    }
}
