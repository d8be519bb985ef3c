package dev.sluice.contract.route;

import dev.sluice.contract.pod.Address;
import java.util.List;

/**
 * The activator that hands out a limited revision's slots. Before its first grant under an epoch it learns from each
 * of the live activators what that one has in flight. A slot of an activator that is no longer listed is free.
 *
 * @param epoch rises whenever the owner changes, also across restarts of the autoscaler
 * @param activators every live activator, the owner among them
 */
public record SlotOwner(long epoch, String owner, List<Peer> activators) {

    /** An activator, and where its peers reach it. */
    public record Peer(String id, Address address) {}
}
