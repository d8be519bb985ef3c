package dev.sluice.gateway.cluster.knative;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.ObjectOrder.Written;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;

/** An object of Knative's API. Only the rollout service knows what a spec may hold, so here it is plain JSON. */
public abstract class KnativeObject extends CustomResource<Map<String, Object>, Map<String, Object>>
        implements Namespaced {
    static final String GROUP = "serving.knative.dev";
    static final String API_VERSION = GROUP + "/v1";

    /** Manages a service. */
    @Group(GROUP)
    @Version("v1")
    @Kind("Service")
    @Plural("services")
    public static final class Service extends KnativeObject {}

    /** Shows a Service's template or, standing alone, manages a service. */
    @Group(GROUP)
    @Version("v1")
    @Kind("Configuration")
    @Plural("configurations")
    public static final class Configuration extends KnativeObject {}

    /** Shows a Service's traffic or, standing alone, leads to a Configuration. */
    @Group(GROUP)
    @Version("v1")
    @Kind("Route")
    @Plural("routes")
    public static final class Route extends KnativeObject {}

    /** Shows a revision. */
    @Group(GROUP)
    @Version("v1")
    @Kind("Revision")
    @Plural("revisions")
    public static final class Revision extends KnativeObject {}

    /** Manages a custom host, which is its name. */
    @Group(GROUP)
    @Version("v1beta1")
    @Kind("DomainMapping")
    @Plural("domainmappings")
    public static final class DomainMapping extends KnativeObject {}

    String name() {
        return getMetadata().getName();
    }

    String uid() {
        return requireNonNullElse(getMetadata().getUid(), "");
    }

    ServiceId id() {
        return new ServiceId(getMetadata().getNamespace(), name());
    }

    long generation() {
        return requireNonNullElse(getMetadata().getGeneration(), 0L);
    }

    /** Now, for one that is being admitted. */
    Instant createdAt() {
        String time = getMetadata().getCreationTimestamp();
        return time == null ? Instant.now() : Instant.parse(time);
    }

    Map<String, String> labels() {
        return new TreeMap<>(requireNonNullElse(getMetadata().getLabels(), Map.of()));
    }

    Map<String, String> annotations() {
        return new TreeMap<>(requireNonNullElse(getMetadata().getAnnotations(), Map.of()));
    }

    JsonNode specTree() {
        return Json.tree(getSpec());
    }

    JsonNode statusTree() {
        return Json.tree(getStatus());
    }

    /** Without what Knative's controllers and kubectl add, so that it reads as its user wrote it. */
    Written written() {
        Map<String, String> labels = labels();
        Map<String, String> annotations = annotations();
        labels.keySet().removeAll(Keys.OWN_LABELS);
        annotations.keySet().removeAll(Keys.OWN_ANNOTATIONS);
        return new Written(labels, annotations, Json.map(specTree()));
    }

    boolean isLeaving() {
        return getMetadata().getDeletionTimestamp() != null;
    }

    /** No other object of Knative's API controls it. */
    boolean standsAlone() {
        return controller().isEmpty();
    }

    boolean isOwnedBy(KnativeObject owner) {
        return controller()
                .filter(reference -> reference.getUid().equals(owner.uid()))
                .isPresent();
    }

    private Optional<OwnerReference> controller() {
        return getMetadata().getOwnerReferences().stream()
                .filter(owner -> Boolean.TRUE.equals(owner.getController())
                        && owner.getApiVersion().startsWith(GROUP + "/"))
                .findAny();
    }
}
