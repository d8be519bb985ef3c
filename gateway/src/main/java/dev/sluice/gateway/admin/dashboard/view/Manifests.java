package dev.sluice.gateway.admin.dashboard.view;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.sluice.contract.YamlText;
import dev.sluice.gateway.admin.dashboard.api.Revision;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Services and revisions as the YAML that a person would write: without what Sluice adds. */
public final class Manifests {
    private static final Set<String> ADDED = Stream.of(
                    "creator",
                    "lastModifier",
                    "service",
                    "serviceUID",
                    "configuration",
                    "configurationUID",
                    "configurationGeneration",
                    "routes",
                    "routingState",
                    "routingStateModified")
            .map(key -> Revision.KNATIVE + key)
            .collect(toUnmodifiableSet());

    private Manifests() {}

    public static String of(JsonNode service) {
        ObjectNode manifest = (ObjectNode) service.deepCopy();
        manifest.remove("status");
        tidy(manifest);
        tidy(manifest.withObject("/spec/template"));
        return yaml(manifest);
    }

    public static String templateOf(Revision revision) {
        ObjectNode template = JsonMapper.shared().createObjectNode();
        ObjectNode metadata = template.putObject("metadata");
        revision.metadata().labels().forEach(metadata.putObject("labels")::put);
        revision.metadata().annotations().forEach(metadata.putObject("annotations")::put);
        template.set("spec", JsonMapper.shared().valueToTree(revision.spec()));
        tidy(template);
        return yaml(template);
    }

    private static void tidy(ObjectNode owner) {
        ObjectNode metadata = owner.withObject("/metadata").retain("name", "namespace", "labels", "annotations");
        metadata.withObject("/labels").remove(ADDED);
        metadata.withObject("/annotations").remove(ADDED);
        metadata.removeIf(field -> field.isObject() && field.isEmpty());
        if (metadata.isEmpty()) {
            owner.remove("metadata");
        }
    }

    private static String yaml(JsonNode tree) {
        return YamlText.of(JsonMapper.shared().treeToValue(tree, Object.class));
    }
}
