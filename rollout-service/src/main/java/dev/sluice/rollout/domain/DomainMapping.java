package dev.sluice.rollout.domain;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.Managers;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A host name of the user's own, which leads to a service of the same namespace. It claims the host for that namespace,
 * also while there is no such service.
 *
 * @param generation counts changes of the reference
 * @param manager absent if it is managed over REST
 */
public record DomainMapping(
        Written written,
        String uid,
        Instant createdAt,
        String creator,
        String lastModifier,
        long generation,
        @Nullable Manager manager) {
    public static final String API_VERSION = "serving.knative.dev/v1beta1";
    public static final String KIND = "DomainMapping";

    /** What its user wrote. */
    public record Written(
            String host, String namespace, Map<String, String> labels, Map<String, String> annotations, Ref ref) {}

    /** Its name is a host's first label: a service's name, or {@code TAG-NAME}. */
    public record Ref(String apiVersion, String kind, String name, String namespace) {}

    /** {@code current} as it is, if nothing differs. */
    public static DomainMapping of(
            Written written, @Nullable Manager manager, @Nullable DomainMapping current, String actor, Instant now) {
        if (current == null) {
            return new DomainMapping(written, UUID.randomUUID().toString(), now, actor, actor, 1, manager);
        }
        boolean moved = !written.ref().equals(current.written.ref());
        return new DomainMapping(
                written,
                current.uid,
                current.createdAt,
                current.creator,
                moved ? actor : current.lastModifier,
                current.generation + (moved ? 1 : 0),
                manager);
    }

    /** Throws if the other door manages it, and {@code next} doesn't take it over. */
    public void checkMayBecome(Written next, @Nullable Manager writer) {
        if (Keys.takesOver(next.annotations())) {
            return;
        }
        if (writer == null) {
            Managers.requireRest(host(), manager);
        } else if (manager == null && !isACopyOf(next, writer)) {
            throw Managers.managedOverRest(host());
        }
    }

    /** As when someone moved a host out of a running Knative, whose object was there first. */
    private boolean isACopyOf(Written object, Manager writer) {
        return writer.createdAt().isBefore(createdAt)
                && object.ref().equals(written.ref())
                && !Keys.takesOver(written.annotations());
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
