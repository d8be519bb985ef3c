package dev.sluice.contract.leader;

import java.net.URI;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A Kubernetes Lease, as far as an election needs it.
 *
 * @param version changes with every renewal
 * @param holder null once released
 * @param epoch rises with every new holder
 */
record Lease(String version, @Nullable Holder holder, long epoch) {

    /**
     * One run of one replica.
     *
     * @param address where its standbys send their calls
     */
    record Holder(String id, URI address) {}

    boolean isHeldBy(Holder replica) {
        return Objects.equals(holder, replica);
    }
}
