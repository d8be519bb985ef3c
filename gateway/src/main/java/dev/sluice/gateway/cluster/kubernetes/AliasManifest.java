package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.ServiceId;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.ServiceBuilder;
import java.time.Instant;
import java.util.Optional;

/** An alias as an ExternalName Service, which costs neither a cluster IP nor a rule on any node. */
final class AliasManifest {
    private static final String TYPE = "ExternalName";

    private AliasManifest() {}

    /** Written over {@code base}, so that what others have added to it stays. */
    static Service of(Alias alias, Service base) {
        return new ServiceBuilder(base)
                .editOrNewMetadata()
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
                        Instant.ofEpochMilli(Long.parseLong(since))))
                : Optional.empty();
    }
}
