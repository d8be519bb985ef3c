package dev.sluice.rollout.catalog;

import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.service.Service;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/**
 * Who asks for a change, and on what terms.
 *
 * @param ifMatch the resource versions that the service may have, or {@code *} for any; empty for no such condition
 * @param ifNoneMatch the ones that it may not have
 */
public record Request(String actor, boolean dryRun, List<String> ifMatch, List<String> ifNoneMatch) {
    void checkPreconditions(@Nullable Service current) {
        if (!ifMatch.isEmpty() && !matches(ifMatch, current)) {
            throw new Refusal(
                    HttpStatus.PRECONDITION_FAILED,
                    "The service has changed or gone since the version in If-Match. Read it again.");
        }
        if (matches(ifNoneMatch, current)) {
            throw new Refusal(HttpStatus.PRECONDITION_FAILED, "The service exists, which If-None-Match rules out.");
        }
    }

    private static boolean matches(List<String> versions, @Nullable Service current) {
        return current != null
                && (versions.contains("*")
                        || versions.contains(current.definition().resourceVersion()));
    }
}
