package dev.sluice.rollout.catalog;

import dev.sluice.contract.ServiceId;
import dev.sluice.rollout.service.Service;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One service's step from one state to the next.
 *
 * @param before absent for a new service
 * @param after absent for a deleted one
 */
record Change(
        ServiceId id, @Nullable Service before, @Nullable Service after) {
    boolean changesAnything() {
        return !Objects.equals(before, after);
    }
}
