package dev.sluice.gateway.cluster.knative;

import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes defaults into a spec and changes nothing that its user wrote, so that GitOps tools see no drift. */
final class Defaults {
    private Defaults() {}

    /** {@code written}, with what only {@code complete} has. Go clients write "" and 0 for what they leave out. */
    static JsonNode added(JsonNode written, JsonNode complete) {
        if (written instanceof ObjectNode object && complete.isObject()) {
            ObjectNode merged = object.deepCopy();
            complete.forEachEntry((key, usual) -> {
                JsonNode value = added(object.path(key), usual);
                if (object.has(key) || key.equals("tcpSocket") || !isHollow(value)) {
                    merged.set(key, value);
                }
            });
            return merged;
        }
        if (written.isArray() && !written.isEmpty() && written.size() == complete.size()) {
            ArrayNode merged = Json.MAPPER.createArrayNode();
            IntStream.range(0, written.size()).forEach(i -> merged.add(added(written.get(i), complete.get(i))));
            return merged;
        }
        return isLeftOut(written) && (!written.isNumber() || complete.isNumber()) ? complete : written;
    }

    /** Whether two specs differ by more than the empty values that a Go client adds when it writes one back. */
    static boolean differ(JsonNode one, JsonNode other) {
        if (one.isArray() || other.isArray()) {
            return one.size() != other.size()
                    || IntStream.range(0, one.size()).anyMatch(i -> differ(one.path(i), other.path(i)));
        }
        if (one.isObject() || other.isObject()) {
            return Stream.concat(one.propertyNames().stream(), other.propertyNames().stream())
                    .distinct()
                    .anyMatch(key -> differ(one.path(key), other.path(key)));
        }
        return !one.equals(other) && !(isLeftOut(one) && isLeftOut(other));
    }

    private static boolean isLeftOut(JsonNode value) {
        return value.isMissingNode() || Set.of("null", "\"\"", "0", "[]").contains(value.toString());
    }

    /** It says nothing. An empty {@code tcpSocket} is the exception: it chooses the kind of probe. */
    private static boolean isHollow(JsonNode value) {
        return value.isContainer()
                && !value.has("tcpSocket")
                && value.valueStream().allMatch(Defaults::isHollow);
    }
}
