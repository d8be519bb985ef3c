package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.ServiceId;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** An alias as an ExternalName Service, which costs neither a cluster IP nor a rule on any node. */
final class AliasManifest {
    private static final String TYPE = "ExternalName";
    private static final String KNATIVE = "serving.knative.dev/v1";

    private AliasManifest() {}

    /** Written over {@code base}, so that what others have added to it stays. */
    static Service of(Alias alias, Service base) {
        Look look = alias.look();
        Look before = base.getMetadata() == null ? Look.BARE : lookOf(base);
        return new ServiceBuilder(base)
                .editOrNewMetadata()
                .removeFromLabels(before.labels())
                .removeFromAnnotations(before.annotations())
                .removeFromAnnotations(Marks.COPIED_LABELS)
                .removeFromAnnotations(Marks.COPIED_ANNOTATIONS)
                .removeMatchingFromOwnerReferences(owner -> KNATIVE.equals(owner.getApiVersion()))
                .addToLabels(look.labels())
                .addToAnnotations(look.annotations())
                .addToAnnotations(listing(Marks.COPIED_LABELS, look.labels()))
                .addToAnnotations(listing(Marks.COPIED_ANNOTATIONS, look.annotations()))
                .addAllToOwnerReferences(Stream.ofNullable(look.owner())
                        .map(owner -> new OwnerReference(KNATIVE, null, null, owner.kind(), owner.name(), owner.uid()))
                        .toList())
                .withNamespace(alias.service().namespace())
                .withName(alias.name())
                .addToLabels(Marks.MANAGED, "true")
                .addToLabels(Marks.SERVICE, alias.service().name())
                .addToAnnotations(Marks.SINCE, Long.toString(alias.since().toEpochMilli()))
                .endMetadata()
                .withNewSpec()
                .withType(TYPE)
                .withExternalName(alias.target())
                // DNS needs no port, but ingress controllers and meshes look for one.
                .addNewPort()
                .withName("http")
                .withPort(80)
                .endPort()
                .endSpec()
                .build();
    }

    /** Empty for a Service that is not Sluice's. */
    static Optional<Alias> read(Service service) {
        var meta = service.getMetadata();
        String owner = meta.getLabels().get(Marks.SERVICE);
        String since = Marks.annotation(service, Marks.SINCE);
        return owner != null
                        && meta.getLabels().containsKey(Marks.MANAGED)
                        && TYPE.equals(service.getSpec().getType())
                        && since.matches("\\d{1,18}")
                ? Optional.of(new Alias(
                        new ServiceId(meta.getNamespace(), owner),
                        meta.getName(),
                        service.getSpec().getExternalName(),
                        Instant.ofEpochMilli(Long.parseLong(since)),
                        lookOf(service)))
                : Optional.empty();
    }

    private static Look lookOf(Service service) {
        var meta = service.getMetadata();
        return new Look(
                listed(Marks.annotation(service, Marks.COPIED_LABELS), meta.getLabels()),
                listed(Marks.annotation(service, Marks.COPIED_ANNOTATIONS), meta.getAnnotations()),
                meta.getOwnerReferences().stream()
                        .filter(owner -> KNATIVE.equals(owner.getApiVersion()))
                        .map(owner -> new Look.Owner(owner.getKind(), owner.getName(), owner.getUid()))
                        .findAny()
                        .orElse(null));
    }

    private static Map<String, String> listing(String mark, Map<String, String> copied) {
        return copied.isEmpty() ? Map.of() : Map.of(mark, String.join(",", copied.keySet()));
    }

    private static Map<String, String> listed(String keys, Map<String, String> all) {
        Map<String, String> copied = new TreeMap<>(all);
        copied.keySet().retainAll(List.of(keys.split(",")));
        return copied;
    }
}
