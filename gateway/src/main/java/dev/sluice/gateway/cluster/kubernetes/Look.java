package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Decision;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a service's aliases take over from its Knative object.
 *
 * @param owner that object. Without one, a GitOps tool would know its own labels on the alias, and prune it
 */
@Decision
public record Look(
        Map<String, String> labels,
        Map<String, String> annotations,
        @Nullable Owner owner) {
    public static final Look BARE = new Look(Map.of(), Map.of(), null);

    public record Owner(String kind, String name, String uid) {}
}
