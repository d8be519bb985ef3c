package dev.sluice.rollout.manifest;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import dev.sluice.rollout.api.Manifests;
import dev.sluice.rollout.input.Shape;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.IntOrString;
import io.fabric8.kubernetes.api.model.Quantity;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A sound manifest with a few more fields, which are picked from all that a Service has. */
public final class ManifestFieldsFuzz {
    private static final String[] VALUES =
            ("|0|1|2|-1|50|100|010|1.0|1e2|8080|2147483647|2147483648|true|false|no|null|~|a|v|shop-a"
                            + "|/v|a:1|process|h2c|user-port|Always|500m|1Gi|6s|1m30s|1h|5,20,50|25%|cpu|memory|rps|canary|blue-green"
                            + "|hpa.autoscaling.knative.dev|cluster-local|2027-01-01|<<|=|a: b|#| a |a\n")
                    .split("\\|");
    private static final List<String> KEYS = Stream.of(
                    ScalingAnnotations.keys(),
                    RolloutAnnotations.keys(),
                    Stream.of(Keys.VISIBILITY, Keys.NO_GC, Keys.PROGRESS_DEADLINE, Keys.CREATOR, Keys.TAKE_OVER))
            .flatMap(keys -> keys)
            .sorted()
            .toList();

    private ManifestFieldsFuzz() {}

    public static void fuzzerTestOneInput(FuzzedDataProvider data) {
        var service = (ObjectNode) JsonMapper.shared().readTree("""
                {"apiVersion": "serving.knative.dev/v1", "kind": "Service", "metadata": {"name": "shop", "annotations": {}},
                 "spec": {"template": {"metadata": {"annotations": {}}, "spec": {"containers": [{"image": "app"}]}}}}""");
        for (int edits = 0; edits < 8 && data.remainingBytes() > 0; edits++) {
            switch (data.consumeInt(0, 4)) {
                case 0 -> fill(service, ServiceShape.class, data);
                case 1 -> fill(service.at("/spec/template/spec"), ServiceShape.RevisionSpec.class, data);
                case 2 -> fill(service.at("/spec/template/spec/containers/0"), Container.class, data);
                default -> {
                    String key = data.pickValue(KEYS);
                    String home = key.startsWith(Keys.AUTOSCALING) ? "/spec/template/metadata" : "/metadata";
                    objectOr(service.at(home + "/annotations")).put(key, text(data));
                }
            }
        }
        Manifests.check(JsonMapper.shared().writeValueAsBytes(service));
    }

    /** The node with one more value somewhere below it. */
    private static JsonNode fill(JsonNode node, Type type, FuzzedDataProvider data) {
        if (type instanceof ParameterizedType generic) {
            Type[] arguments = generic.getActualTypeArguments();
            if (generic.getRawType() != List.class) {
                String key = data.consumeBoolean() ? data.pickValue(KEYS) : text(data);
                return objectOr(node).set(key, fill(node.path(key), arguments[1], data));
            }
            ArrayNode list = node instanceof ArrayNode items ? items : JsonNodeFactory.instance.arrayNode();
            int index = data.consumeInt(0, list.size());
            JsonNode item = fill(list.path(index), arguments[0], data);
            if (index < list.size()) {
                list.remove(index);
            }
            return list.insert(index, item);
        }
        Class<?> plain = (Class<?>) type;
        Map<String, Type> fields = Shape.fieldsOf(plain);
        if (fields.isEmpty() || plain == Quantity.class || plain == IntOrString.class) {
            return JsonNodeFactory.instance.stringNode(text(data));
        }
        if (data.consumeInt(0, 15) == 15) {
            return objectOr(node);
        }
        String name = data.pickValue(List.copyOf(fields.keySet()));
        return objectOr(node).set(name, fill(node.path(name), fields.get(name), data));
    }

    private static ObjectNode objectOr(JsonNode node) {
        return node instanceof ObjectNode object ? object : JsonNodeFactory.instance.objectNode();
    }

    private static String text(FuzzedDataProvider data) {
        return data.consumeBoolean() ? data.consumeString(data.consumeInt(0, 12)) : data.pickValue(VALUES);
    }
}
