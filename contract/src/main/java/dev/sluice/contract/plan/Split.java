package dev.sluice.contract.plan;

import java.util.List;

/**
 * Host names, in lower case and without a port, and the revisions that share their requests.
 *
 * @param publicHosts served on both listeners; none for a cluster-local service
 * @param internalHosts served on the internal listener only
 * @param shares percentages above zero that sum to 100
 */
public record Split(List<String> publicHosts, List<String> internalHosts, List<Share> shares) {

    /** The percentage of a split's requests that go to the revision of this name. */
    public record Share(String revision, int percent) {}
}
