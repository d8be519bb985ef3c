package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Labels and annotations. A key in Knative's or Sluice's domains either has its effect or is refused. */
final class MetadataRules {
    static final Set<String> WRITTEN_BY_A_CLUSTER =
            Set.of(Keys.CREATOR, Keys.LAST_MODIFIER, "kubectl.kubernetes.io/last-applied-configuration");

    private static final int LARGEST_ANNOTATIONS = 256 << 10;
    private static final List<String> GUARDED = List.of(Keys.AUTOSCALING, Keys.SERVING, Keys.NETWORKING, Keys.SLUICE);
    private static final String HTTP_PROTOCOL = Keys.NETWORKING + "http-protocol";

    /** Where a key can stand, with the keys that have their effect there. */
    private enum Place {
        SERVICE_LABELS("metadata.labels", Stream.of(Keys.VISIBILITY)),
        SERVICE_ANNOTATIONS(
                "metadata.annotations",
                Stream.concat(
                        RolloutAnnotations.keys(),
                        Stream.of(
                                Keys.CREATOR,
                                Keys.LAST_MODIFIER,
                                Keys.TAKE_OVER,
                                HTTP_PROTOCOL,
                                Keys.NETWORKING + "disable-external-domain-tls",
                                Keys.NETWORKING + "disable-auto-tls",
                                Keys.NETWORKING + "disableAutoTLS"))),
        TEMPLATE_ANNOTATIONS(
                "spec.template.metadata.annotations",
                Stream.concat(Stream.of(Keys.PROGRESS_DEADLINE, Keys.NO_GC, Keys.STANDBY), ScalingAnnotations.keys())),
        TEMPLATE_LABELS("spec.template.metadata.labels", Stream.of(Keys.NO_GC));

        private final String path;

        @SuppressWarnings("ImmutableEnumChecker") // Stream.toList() is unmodifiable.
        private final List<String> keys;

        Place(String path, Stream<String> keys) {
            this.path = path;
            this.keys = keys.toList();
        }
    }

    private MetadataRules() {}

    static void check(Field service, Field template) {
        check(service, Place.SERVICE_LABELS, Place.SERVICE_ANNOTATIONS, Field.of(Map.of()));
        check(template, Place.TEMPLATE_LABELS, Place.TEMPLATE_ANNOTATIONS, service);
        service.get("labels").get(Keys.VISIBILITY).oneOf(Keys.CLUSTER_LOCAL);

        Field annotations = service.get("annotations");
        annotations.get(Keys.TAKE_OVER).oneOf("true", "false");
        Field protocol = annotations.get(HTTP_PROTOCOL);
        protocol.refuseIf(
                protocol.present() && !protocol.text().equalsIgnoreCase("enabled"),
                "can't be honoured, since Sluice redirects nothing; redirect in front of it, and remove this");

        Field deadline = template.get("annotations").get(Keys.PROGRESS_DEADLINE);
        if (deadline.present()) {
            deadline.wholeSeconds(Duration.ofSeconds(1), ClusterDefaults.LONGEST);
        }
        template.get("annotations").get(Keys.NO_GC).oneOf("true", "false", "True", "False");
    }

    private static void check(Field metadata, Place labels, Place annotations, Field owner) {
        for (Field label : metadata.get("labels").entries()) {
            checkKey(label, labels, owner.get("labels"));
            Names.checkLabelValue(label);
        }
        int size = 0;
        for (Field annotation : metadata.get("annotations").entries()) {
            checkKey(annotation, annotations, owner.get("annotations"));
            size += annotation.key().length() + annotation.text().length();
        }
        metadata.get("annotations")
                .refuseIf(
                        size > LARGEST_ANNOTATIONS,
                        "exceed Kubernetes' limit of 256 KiB; move the data to a ConfigMap");
    }

    private static void checkKey(Field entry, Place place, Field ownersEntries) {
        String key = entry.key();
        // Tools copy a Service's metadata into its template. The copy does no harm while the original has its effect.
        if (place.keys.contains(key)
                || entry.text().equals(ownersEntries.get(key).value())) {
            return;
        }
        String domain = key.substring(0, key.indexOf('/') + 1);
        String name = key.substring(domain.length());
        Optional<Place> home = Stream.of(Place.values())
                .filter(other -> other.keys.contains(key))
                .findFirst();
        if (home.isPresent()) {
            entry.refuse("has no effect here; move it to " + home.get().path);
        } else if (GUARDED.contains(domain)) {
            entry.refuse("is not a setting that Sluice has; " + advice(domain, name));
        } else if (domain.contains("kna") || domain.contains("sluice") || domain.startsWith("autoscal")) {
            Spelling.nearest(domain, GUARDED)
                    .filter(meant -> !domain.equals("eventing.knative.dev/"))
                    .ifPresent(meant -> entry.refuse("has an unknown prefix; did you mean '" + meant + name + "'?"));
        }
        Names.checkKey(entry);
    }

    private static String advice(String domain, String name) {
        List<String> known =
                Stream.of(Place.values()).flatMap(place -> place.keys.stream()).toList();
        return Spelling.nearest(
                        name,
                        known.stream()
                                .map(key -> key.substring(key.indexOf('/') + 1))
                                .toList())
                .flatMap(meant ->
                        known.stream().filter(key -> key.endsWith("/" + meant)).findFirst())
                .map(meant -> "did you mean '" + meant + "'?")
                .orElse(domain.equals(Keys.AUTOSCALING) ? "docs/manifests.md lists them" : "remove it");
    }
}
