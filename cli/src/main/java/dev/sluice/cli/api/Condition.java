package dev.sluice.cli.api;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** One condition of a service or a revision. One that is absent is neither true nor false. */
public record Condition(String type, String status, String reason, String message) {
    public static List<Condition> allOf(JsonNode resource) {
        return resource.at("/status/conditions")
                .valueStream()
                .map(json -> new Condition(
                        json.path("type").asString(""),
                        json.path("status").asString(""),
                        json.path("reason").asString(""),
                        json.path("message").asString("")))
                .toList();
    }

    public static Condition of(JsonNode resource, String type) {
        return allOf(resource).stream()
                .filter(condition -> condition.type.equals(type))
                .findFirst()
                .orElse(new Condition(type, "", "", ""));
    }

    public boolean isTrue() {
        return status.equals("True");
    }

    public boolean isFalse() {
        return status.equals("False");
    }

    public String explanation() {
        return message.isEmpty() ? reason : message;
    }
}
