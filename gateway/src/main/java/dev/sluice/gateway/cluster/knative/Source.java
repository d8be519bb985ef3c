package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.Past;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.kubernetes.Look;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.DigestUtils;
import tools.jackson.databind.JsonNode;

/**
 * The objects that a user wrote for one service or host.
 *
 * @param object a Service, a Configuration that stands alone, or a DomainMapping
 * @param route the Route that leads to such a Configuration
 */
record Source(KnativeObject object, @Nullable Route route) {
    Manager manager() {
        Instant createdAt =
                Collections.max(objects().stream().map(KnativeObject::createdAt).toList());
        // The generation stands for the spec, and tells a database from a backup that it has missed something.
        String digest = DigestUtils.md5DigestAsHex(Json.MAPPER.writeValueAsBytes(objects().stream()
                .map(each -> List.of(each.uid(), each.generation(), each.labels(), each.annotations()))
                .toList()));
        return new Manager(object.getKind(), object.uid(), createdAt, route == null ? null : route.name(), digest);
    }

    ObjectOrder order(@Nullable Past past) {
        return new ObjectOrder(
                object.id(),
                manager(),
                object.annotations().getOrDefault(Keys.LAST_MODIFIER, "kubernetes"),
                object.written(),
                route == null ? null : route.written(),
                past);
    }

    /** As Knative's Services look like their Route. */
    Look look() {
        KnativeObject model = route == null ? object : route;
        Map<String, String> labels = new TreeMap<>(model.written().labels());
        labels.put(Keys.ROUTE, model.name());
        Map<String, String> annotations = model.annotations();
        annotations.remove(Keys.LAST_APPLIED);
        return new Look(labels, annotations, new Look.Owner(model.getKind(), model.name(), model.uid()));
    }

    List<KnativeObject> objects() {
        return route == null ? List.of(object) : List.of(object, route);
    }

    /** What these Revisions and the objects' last status say of the service. */
    Past past(List<Revision> revisions) {
        JsonNode status = object.statusTree();
        return new Past(
                revisions.stream().map(Source::kept).toList(),
                status.path("observedGeneration").asLong(0) == object.generation() && !Statuses.isRefusal(status),
                status.path("latestCreatedRevisionName").asString(""),
                status.path("latestReadyRevisionName").asString(""),
                (route == null ? status : route.statusTree())
                        .path("traffic")
                        .valueStream()
                        .map(target -> new Past.Routed(
                                target.path("tag").asString("").isEmpty()
                                        ? null
                                        : target.path("tag").asString(),
                                target.path("revisionName").asString(""),
                                target.path("latestRevision").asBoolean(false),
                                target.path("percent").asInt(0)))
                        .toList());
    }

    private static Past.Kept kept(Revision revision) {
        JsonNode status = revision.statusTree();
        Map<String, String> images = new TreeMap<>();
        Stream.of("containerStatuses", "initContainerStatuses")
                .flatMap(list -> status.path(list).valueStream())
                .filter(container -> !container.path("imageDigest").asString("").isEmpty())
                .forEach(container -> images.put(
                        container.path("name").asString(""),
                        container.path("imageDigest").asString()));
        String generation = revision.labels().getOrDefault(Keys.GENERATION, "");
        return new Past.Kept(
                revision.name(),
                Inventory.identityOf(revision),
                generation.matches("\\d{1,9}") ? Long.parseLong(generation) : 0,
                revision.createdAt(),
                revision.annotations().getOrDefault(Keys.CREATOR, "kubernetes"),
                revision.written(),
                Statuses.holds(Statuses.condition(status, Statuses.READY)),
                images);
    }
}
