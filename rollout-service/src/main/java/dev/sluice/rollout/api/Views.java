package dev.sluice.rollout.api;

import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.domain.MappingConditions;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.ScaleOverride;
import dev.sluice.rollout.manifest.Target;
import dev.sluice.rollout.manifest.Template;
import dev.sluice.rollout.revision.ImagePinning;
import dev.sluice.rollout.revision.Reach;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.service.Reconciler;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.status.Condition;
import dev.sluice.rollout.traffic.Assignment;
import dev.sluice.rollout.traffic.Hosts;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.text.CaseUtils;
import org.jspecify.annotations.Nullable;

/** Services, revisions, mappings and events in Knative's shape. */
final class Views {
    record Resource(String apiVersion, String kind, Metadata metadata, Object spec, Object status) {}

    record Metadata(
            String name,
            String namespace,
            String uid,
            @Nullable String resourceVersion,
            long generation,
            Instant creationTimestamp,
            Map<String, String> labels,
            Map<String, String> annotations) {}

    record Items(String apiVersion, String kind, Map<String, String> metadata, List<?> items) {}

    record ServiceSpec(TemplateView template, List<TargetView> traffic) {}

    record TemplateView(TemplateMetadata metadata, Map<String, Object> spec) {}

    record TemplateMetadata(@Nullable String name, Map<String, String> labels, Map<String, String> annotations) {}

    record TargetView(
            @Nullable String tag,
            @Nullable String revisionName,
            boolean latestRevision,
            int percent,
            @Nullable String url) {}

    record ServiceStatusView(
            long observedGeneration,
            List<Condition> conditions,
            String latestCreatedRevisionName,
            @Nullable String latestReadyRevisionName,
            String url,
            Map<String, String> address,
            List<TargetView> traffic) {}

    record RevisionStatusView(
            long observedGeneration,
            List<Condition> conditions,
            List<ContainerStatus> containerStatuses,
            List<ContainerStatus> initContainerStatuses,
            @Nullable Integer actualReplicas,
            @Nullable Integer desiredReplicas,
            @Nullable ScaleOverride scaleOverride) {}

    record MappingStatusView(
            long observedGeneration, List<Condition> conditions, String url, Map<String, String> address) {}

    record ContainerStatus(String name, @Nullable String imageDigest) {}

    record EventView(
            long sequence,
            Instant time,
            String type,
            String reason,
            @Nullable String revision,
            String message,
            @Nullable String actor) {}

    private final Hosts hosts;

    Views(Hosts hosts) {
        this.hosts = hosts;
    }

    Resource service(Service service) {
        Definition definition = service.definition();
        Manifest manifest = service.manifest();
        Template template = manifest.template();
        Map<String, String> annotations = new TreeMap<>(manifest.annotations());
        annotations.put(Keys.CREATOR, definition.creator());
        annotations.put(Keys.LAST_MODIFIER, definition.lastModifier());
        return new Resource(
                Keys.API_VERSION,
                "Service",
                new Metadata(
                        service.id().name(),
                        service.id().namespace(),
                        definition.uid(),
                        definition.resourceVersion(),
                        definition.generation(),
                        definition.createdAt(),
                        manifest.labels(),
                        annotations),
                new ServiceSpec(
                        new TemplateView(
                                new TemplateMetadata(template.name(), template.labels(), template.annotations()),
                                template.spec()),
                        targets(manifest.traffic())),
                new ServiceStatusView(
                        definition.generation(),
                        service.status().conditions(),
                        definition.latestCreated(),
                        service.status().latestReady(),
                        hosts.url(manifest, null),
                        Map.of("url", hosts.internalUrl(manifest.host(), null)),
                        service.status().served().stream()
                                .map(served -> served(served, manifest))
                                .toList()));
    }

    /** Pods are counted from the autoscaler's last word, and not at all before its first. */
    static Resource revision(Service service, Revision revision, @Nullable ServiceCapacity capacity) {
        Map<String, String> annotations = revision.annotations();
        annotations.put(
                Keys.SERVING + "routingStateModified", revision.reach().since().toString());
        if (revision.reach().state() == Reach.State.ACTIVE) {
            annotations.put(Keys.SERVING + "routes", service.manifest().host().name());
        }
        Optional<RevisionCapacity> pods =
                Optional.ofNullable(Reconciler.observed(service, capacity).get(revision.name()));
        Integer unheardOf = capacity == null && !revision.reserve() ? null : 0;
        return new Resource(
                Keys.API_VERSION,
                "Revision",
                new Metadata(
                        revision.name(),
                        service.id().namespace(),
                        revision.id().uid(),
                        null,
                        1,
                        revision.createdAt(),
                        labels(service, revision),
                        annotations),
                revision.template().spec(),
                new RevisionStatusView(
                        1,
                        revision.conditions(),
                        containers(revision, "containers"),
                        containers(revision, "initContainers"),
                        pods.map(RevisionCapacity::readyPods).orElse(unheardOf),
                        pods.map(RevisionCapacity::wantedPods).orElse(unheardOf),
                        revision.override()));
    }

    Resource mapping(DomainMapping mapping, @Nullable Service target) {
        Map<String, String> annotations = new TreeMap<>(mapping.written().annotations());
        annotations.put(Keys.CREATOR, mapping.creator());
        annotations.put(Keys.LAST_MODIFIER, mapping.lastModifier());
        String url = hosts.publicUrl(mapping.host());
        return new Resource(
                DomainMapping.API_VERSION,
                DomainMapping.KIND,
                new Metadata(
                        mapping.host(),
                        mapping.namespace(),
                        mapping.uid(),
                        null,
                        mapping.generation(),
                        mapping.createdAt(),
                        mapping.written().labels(),
                        annotations),
                Map.of("ref", mapping.written().ref()),
                new MappingStatusView(
                        mapping.generation(), MappingConditions.of(mapping, target, hosts), url, Map.of("url", url)));
    }

    static Map<String, String> labels(Service service, Revision revision) {
        Map<String, String> labels = revision.labels(service.definition().ownerUid());
        labels.put(
                Keys.SERVING + "routingState", revision.reach().state().name().toLowerCase(Locale.ROOT));
        return labels;
    }

    static List<TargetView> targets(List<Target> traffic) {
        return traffic.stream()
                .map(target -> new TargetView(
                        target.tag(), target.revisionName(), target.revisionName() == null, target.percent(), null))
                .toList();
    }

    static EventView event(Event event) {
        return new EventView(
                event.sequence(),
                event.time(),
                event.reason().isWarning() ? "Warning" : "Normal",
                CaseUtils.toCamelCase(event.reason().name(), true, '_'),
                event.revision(),
                event.message(),
                event.actor());
    }

    static Items items(String kind, List<?> items, @Nullable String next) {
        return new Items(Keys.API_VERSION, kind + "List", next == null ? Map.of() : Map.of("continue", next), items);
    }

    private TargetView served(Assignment served, Manifest manifest) {
        String url = served.tag() == null ? null : hosts.url(manifest, served.tag());
        return new TargetView(served.tag(), served.revisionName(), served.latestRevision(), served.percent(), url);
    }

    private static List<ContainerStatus> containers(Revision revision, String list) {
        Map<String, String> digests = ImagePinning.digests(revision);
        return revision.template().images(list).entrySet().stream()
                .map(container -> {
                    String digest = digests.get(container.getKey());
                    return new ContainerStatus(
                            container.getKey(),
                            digest == null ? null : ImagePinning.pinned(container.getValue(), digest));
                })
                .toList();
    }
}
