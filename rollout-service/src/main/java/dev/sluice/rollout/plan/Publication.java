package dev.sluice.rollout.plan;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Enough of the last published plan to tell whether the next one differs, also after a restart.
 *
 * @param splitsSince the version in which the splits last changed, and so the one that activators must have reached
 * @param domains the hosts that are mapped to the service, by the first label of the host that they stand for
 * @param routedDomains the same, as of the last splits that every activator has applied
 */
public record Publication(
        long version,
        String revisionsDigest,
        String splitsDigest,
        long splitsSince,
        Map<String, List<String>> domains,
        Map<String, List<String>> routedDomains) {
    public static final Publication NONE = new Publication(0, "", "", 0, Map.of(), Map.of());

    /** What was stored before there were domain mappings has none. */
    public Publication {
        domains = requireNonNullElse(domains, Map.of());
        routedDomains = requireNonNullElse(routedDomains, Map.of());
    }

    public Publication withSplits(String digest, LongSupplier versions) {
        if (digest.equals(splitsDigest)) {
            return this;
        }
        long next = versions.getAsLong();
        return new Publication(next, revisionsDigest, digest, next, domains, routedDomains);
    }

    public Publication withRevisions(String digest, LongSupplier versions) {
        return digest.equals(revisionsDigest)
                ? this
                : new Publication(versions.getAsLong(), digest, splitsDigest, splitsSince, domains, routedDomains);
    }

    public Publication withDomains(Map<String, List<String>> mapped) {
        return new Publication(version, revisionsDigest, splitsDigest, splitsSince, mapped, routedDomains);
    }

    /** Every activator has applied its splits. */
    public Publication applied() {
        return new Publication(version, revisionsDigest, splitsDigest, splitsSince, domains, domains);
    }
}
