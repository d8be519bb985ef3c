package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Decision;
import dev.sluice.contract.ServiceId;
import java.time.Instant;

/**
 * A name in the cluster's DNS for a service or one of its tags.
 *
 * @param target the host that it stands for
 * @param since when the service had last been edited as the alias was made
 */
@Decision
record Alias(ServiceId service, String name, String target, Instant since, Look look) {
    /** As Kubernetes keys the Service that it is. */
    String key() {
        return service.namespace() + "/" + name;
    }
}
