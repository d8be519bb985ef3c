package dev.sluice.autoscaler.api;

import dev.sluice.autoscaler.fleet.Fleet;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Figures that rest on the activators' reports. A silent activator's last load stands, which is safe for scaling, but
 * must not pass for the present with a person.
 *
 * @param caveat why they may be out of date, if they may
 */
record Measured<T>(List<T> items, @Nullable String caveat) {
    static @Nullable String caveat(Fleet fleet, Instant now) {
        if (fleet.activators().allHeard(now)) {
            return null;
        }
        return (fleet.activators().anyHeard(now) ? "An activator is not" : "No activator is")
                + " reporting, so traffic figures may be out of date.";
    }
}
