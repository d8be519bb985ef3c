package dev.sluice.rollout.api;

import dev.sluice.contract.access.Grant;
import dev.sluice.contract.access.Quotes;
import dev.sluice.rollout.manifest.Keys;
import dev.sluice.rollout.manifest.Submission;
import java.util.List;
import java.util.function.BiFunction;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;

/**
 * Takes out of an answer what a viewer may not see: the values that an app is given, and what it printed. It goes by
 * the names of fields at any depth, so that a new kind of answer is covered too.
 */
final class Redaction {
    private static final String HIDDEN = "(hidden from viewers)";

    /** Their annotations are checked settings. Any other may hold a copy of the manifest, as kubectl's does. */
    private static final List<String> SETTINGS = List.of(Keys.AUTOSCALING, Keys.SERVING, Keys.NETWORKING, Keys.SLUICE);

    private Redaction() {}

    static Object forCaller(Grant caller, Object view) {
        return caller.seesSecrets() ? view : redacted(Call.JSON.valueToTree(view));
    }

    /** Applying what a viewer read would put the placeholder in the place of an app's real values. */
    static void refuseRedacted(Submission submission) {
        if (Call.JSON.writeValueAsString(submission.manifest()).contains(HIDDEN)) {
            throw submission
                    .name()
                    .refusal(
                            HttpStatus.UNPROCESSABLE_CONTENT,
                            "this manifest was read by a viewer, and has '" + HIDDEN
                                    + "' in place of its values; read it again as a deployer");
        }
    }

    private static JsonNode redacted(JsonNode node) {
        return node.isString()
                ? StringNode.valueOf(Quotes.withheld(node.asString()))
                : replaceChildren(node, Redaction::field);
    }

    private static JsonNode field(String name, JsonNode value) {
        return switch (name) {
            case "env", "httpHeaders" -> replaceChildren(value, (none, entry) -> withoutValue(entry));
            case "command", "args", "volumeAttributes" -> hidden(value);
            case "flexVolume" -> replaceChildren(value, (key, part) -> key.equals("options") ? hidden(part) : part);
            case "httpGet" ->
                replaceChildren(value, (key, part) -> key.equals("path") ? withoutQuery(part) : field(key, part));
            case "annotations" ->
                replaceChildren(
                        value, (key, text) -> SETTINGS.stream().anyMatch(key::startsWith) ? text : hidden(text));
            case "labels", "matchLabels", "nodeSelector" -> value;
            default -> redacted(value);
        };
    }

    private static JsonNode withoutValue(JsonNode entry) {
        return replaceChildren(entry, (key, part) -> key.equals("value") ? hidden(part) : part);
    }

    private static JsonNode withoutQuery(JsonNode path) {
        return StringNode.valueOf(path.asString().replaceFirst("(?s)\\?.*", "?" + HIDDEN));
    }

    private static JsonNode hidden(JsonNode node) {
        return node.isString() ? StringNode.valueOf(HIDDEN) : replaceChildren(node, (key, child) -> hidden(child));
    }

    /** An array's items have the empty name. */
    private static JsonNode replaceChildren(JsonNode node, BiFunction<String, JsonNode, JsonNode> replacement) {
        if (node instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(replacement.apply(field.getKey(), field.getValue())));
        } else if (node instanceof ArrayNode array) {
            for (int index = 0; index < array.size(); index++) {
                array.set(index, replacement.apply("", array.get(index)));
            }
        }
        return node;
    }
}
