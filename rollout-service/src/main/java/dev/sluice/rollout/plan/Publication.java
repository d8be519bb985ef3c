package dev.sluice.rollout.plan;

import java.util.function.LongSupplier;

/**
 * Enough of the last published plan to tell whether the next one differs, also after a restart.
 *
 * @param splitsSince the version in which the splits last changed, and so the one that activators must have reached
 */
public record Publication(long version, String revisionsDigest, String splitsDigest, long splitsSince) {
    public static final Publication NONE = new Publication(0, "", "", 0);

    public Publication withSplits(String digest, LongSupplier versions) {
        if (digest.equals(splitsDigest)) {
            return this;
        }
        long next = versions.getAsLong();
        return new Publication(next, revisionsDigest, digest, next);
    }

    public Publication withRevisions(String digest, LongSupplier versions) {
        return digest.equals(revisionsDigest)
                ? this
                : new Publication(versions.getAsLong(), digest, splitsDigest, splitsSince);
    }
}
