package dev.sluice.rollout.plan;

import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Split;
import java.util.List;
import java.util.function.LongSupplier;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Enough of the last published plan to tell whether the next one differs, also after a restart.
 *
 * @param splitsSince the version in which the splits last changed, and so the one that activators must have reached
 */
public record Publication(long version, String revisionsDigest, String splitsDigest, long splitsSince) {
    public static final Publication NONE = new Publication(0, "", "", 0);

    private static final JsonMapper CANONICAL = JsonMapper.builder()
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    public Publication withSplits(List<Split> splits, LongSupplier versions) {
        String digest = digest(splits);
        if (digest.equals(splitsDigest)) {
            return this;
        }
        long next = versions.getAsLong();
        return new Publication(next, revisionsDigest, digest, next);
    }

    public Publication withRevisions(List<RevisionPlan> revisions, LongSupplier versions) {
        String digest = digest(revisions);
        return digest.equals(revisionsDigest)
                ? this
                : new Publication(versions.getAsLong(), digest, splitsDigest, splitsSince);
    }

    private static String digest(Object part) {
        return DigestUtils.md5DigestAsHex(CANONICAL.writeValueAsBytes(part));
    }
}
