package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.Mirror;
import dev.sluice.contract.knative.ObjectOrder.Written;
import dev.sluice.gateway.cluster.knative.KnativeObject.Configuration;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import java.util.Map;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Shows a service in the cluster. Clients read on from the status that they waited for, so that comes last. */
final class Reflection {
    private final Inventory inventory;
    private final Writer writer;
    private final Events events;
    private final RevisionObjects revisions;

    Reflection(ClusterApi api, Inventory inventory, RevisionObjects revisions) {
        this.inventory = inventory;
        this.writer = new Writer(api);
        this.events = new Events(api);
        this.revisions = revisions;
    }

    void show(Source source, Mirror mirror) {
        ObjectNode status = Json.tree(mirror.status());
        if (source.object() instanceof Configuration configuration) {
            revisions.show(mirror, configuration, null);
            writer.status(configuration, events.tell(configuration, mirror, Statuses.ofConfiguration(status)));
            if (source.route() != null) {
                writer.status(writer.release(source.route()), Statuses.ofRoute(status));
            }
            return;
        }
        KnativeObject service = source.object();
        Configuration configuration = child(
                service,
                inventory.configuration(service.id()),
                new Configuration(),
                "template",
                service.specTree().path("template"));
        revisions.show(mirror, configuration, service);
        writer.status(configuration, Statuses.ofConfiguration(status));
        Route route = child(service, inventory.route(service.id()), new Route(), "traffic", traffic(service));
        writer.status(route, Statuses.ofRoute(status));
        writer.status(service, events.tell(service, mirror, status));
    }

    private <T extends KnativeObject> T child(
            KnativeObject service, Optional<T> seen, T blank, String field, JsonNode value) {
        Map<String, String> labels = service.labels();
        labels.put(Keys.SERVICE, service.name());
        labels.put(Keys.SERVICE_UID, service.uid());
        Map<String, String> annotations = service.annotations();
        annotations.remove(Keys.LAST_APPLIED);
        var written = new Written(
                labels, annotations, Json.map(Json.MAPPER.createObjectNode().set(field, value)));
        return seen.map(child -> writer.update(child, written))
                .orElseGet(() -> writer.create(blank, service.name(), service, written));
    }

    /** A Route names the Configuration whose latest revision it follows. */
    private static JsonNode traffic(KnativeObject service) {
        ArrayNode traffic = Json.tree(service.getSpec()).withArray("/traffic");
        if (traffic.isEmpty()) {
            traffic.addObject().put("latestRevision", true).put("percent", 100);
        }
        for (JsonNode target : traffic) {
            if (target.path("revisionName").asString("").isEmpty()) {
                ((ObjectNode) target).put("configurationName", service.name());
            }
        }
        return traffic;
    }
}
