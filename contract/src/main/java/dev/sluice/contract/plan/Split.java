package dev.sluice.contract.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Host names, in lower case and without a port, and the revisions that share their requests.
 *
 * @param publicHosts served on both listeners; none for a cluster-local service
 * @param internalHosts served on the internal listener only
 * @param shares percentages above zero that sum to 100. Each request draws a lot from 0 to 99, and the shares
 *     take the lots in their order
 * @param stickiness if set, a user always draws the same lot, at every activator
 */
public record Split(
        List<String> publicHosts,
        List<String> internalHosts,
        List<Share> shares,
        @Nullable Stickiness stickiness) {
    public Split(List<String> publicHosts, List<String> internalHosts, List<Share> shares) {
        this(publicHosts, internalHosts, shares, null);
    }

    /**
     * The percentage of a split's requests that go to the revision of this name.
     *
     * @param spillsTo a revision of the plan that may take those of them that would have to wait, while it has room
     *     and none of its own wait. Requests that stick to their lot don't spill
     */
    public record Share(
            String revision, int percent, @Nullable String spillsTo) {
        public Share(String revision, int percent) {
            this(revision, percent, null);
        }
    }

    /**
     * What tells users apart. A request without the header draws at random; one without the cookie is given one.
     *
     * @param name of the cookie or header
     */
    public record Stickiness(Carrier carrier, String name) {}

    /** Where a user's key travels. */
    public enum Carrier {
        COOKIE,
        HEADER
    }
}
