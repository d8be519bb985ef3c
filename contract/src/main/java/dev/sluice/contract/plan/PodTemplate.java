package dev.sluice.contract.plan;

import java.util.Map;

/**
 * A revision's pod, complete but for what only a runtime knows: {@code PORT}, ports of probes that name none, the
 * owner, the grace period and the drain hook.
 *
 * @param spec a Kubernetes PodSpec as JSON values, with container names, Knative's {@code K_*} variables, pull
 *     policies, pinned images and the default readiness probe filled in. Probes keep the user's timing, in which a
 *     period of 0 or none is Knative's "as soon as possible"
 * @param servingContainer the container that takes requests
 * @param port where that container listens, unless the runtime chooses
 * @param digests the pinned digest ({@code sha256:…}) of each container that has one
 */
public record PodTemplate(
        Map<String, String> labels,
        Map<String, String> annotations,
        Map<String, Object> spec,
        String servingContainer,
        int port,
        Map<String, String> digests) {

    /** Changes with the spec, as when an image is pinned. Java defines the hash of JSON values, so all services agree. */
    public String fingerprint() {
        return Integer.toHexString(spec.hashCode());
    }
}
