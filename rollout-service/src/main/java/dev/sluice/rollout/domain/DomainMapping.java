package dev.sluice.rollout.domain;

import dev.sluice.contract.ServiceId;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A host name of the user's own, which leads to a service of the same namespace. It claims the host for that namespace,
 * also while there is no such service.
 *
 * @param generation counts changes of the reference
 */
public record DomainMapping(
        Written written, String uid, Instant createdAt, String creator, String lastModifier, long generation) {
    public static final String API_VERSION = "serving.knative.dev/v1beta1";
    public static final String KIND = "DomainMapping";

    /** What its user wrote. */
    public record Written(
            String host, String namespace, Map<String, String> labels, Map<String, String> annotations, Ref ref) {}

    /** Its name is a host's first label: a service's name, or {@code TAG-NAME}. */
    public record Ref(String apiVersion, String kind, String name, String namespace) {}

    /** {@code current} as it is, if nothing differs. */
    public static DomainMapping of(Written written, @Nullable DomainMapping current, String actor, Instant now) {
        if (current == null) {
            return new DomainMapping(written, UUID.randomUUID().toString(), now, actor, actor, 1);
        }
        boolean moved = !written.ref().equals(current.written.ref());
        return new DomainMapping(
                written,
                current.uid,
                current.createdAt,
                current.creator,
                moved ? actor : current.lastModifier,
                current.generation + (moved ? 1 : 0));
    }

    public String host() {
        return written.host();
    }

    public String namespace() {
        return written.namespace();
    }

    /** The namespace, and the first label of the host that this one is another name for. */
    public ServiceId target() {
        return new ServiceId(namespace(), written.ref().name());
    }
}
