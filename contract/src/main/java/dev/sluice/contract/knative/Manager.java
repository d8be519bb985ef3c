package dev.sluice.contract.knative;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The Kubernetes object that manages a service or a host, as it was when it was applied.
 *
 * @param kind {@code Service}, {@code Configuration} for one that stands alone, or {@code DomainMapping}
 * @param createdAt of the object, or of its Route if that is younger
 * @param route the name of the Route that leads to a Configuration, if one does
 * @param digest changes with anything that a user writes in the two
 */
public record Manager(
        String kind,
        String uid,
        Instant createdAt,
        @Nullable String route,
        String digest) {
    public static final String SERVICE = "Service";
    public static final String CONFIGURATION = "Configuration";
}
