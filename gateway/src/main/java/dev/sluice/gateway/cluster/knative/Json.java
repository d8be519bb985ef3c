package dev.sluice.gateway.cluster.knative;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Between the maps that Kubernetes' client holds and trees, which are easier to read and edit. */
final class Json {
    static final JsonMapper MAPPER = JsonMapper.shared();

    private static final TypeReference<Map<String, Object>> MAP = new TypeReference<>() {};

    private Json() {}

    /** A copy; empty for nothing. */
    static ObjectNode tree(@Nullable Map<String, ?> map) {
        return map == null ? MAPPER.createObjectNode() : MAPPER.valueToTree(map);
    }

    /** By way of text, so that numbers have the types that they have in an object that was read. */
    static Map<String, Object> map(JsonNode tree) {
        return MAPPER.readValue(tree.toString(), MAP);
    }
}
