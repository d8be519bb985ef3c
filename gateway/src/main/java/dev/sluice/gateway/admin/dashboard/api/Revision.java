package dev.sluice.gateway.admin.dashboard.api;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A revision in Knative's shape. */
public record Revision(Metadata metadata, Map<String, Object> spec, Status status) {
    public static final String KNATIVE = "serving.knative.dev/";

    public record Metadata(
            String name, Instant creationTimestamp, Map<String, String> labels, Map<String, String> annotations) {}

    public record Status(List<Condition> conditions) {}

    public record Condition(
            String type,
            String status,
            @Nullable String reason,
            @Nullable String message) {}

    public String name() {
        return metadata.name;
    }

    public long generation() {
        return Long.parseLong(metadata.labels.getOrDefault(KNATIVE + "configurationGeneration", "0"));
    }

    public String creator() {
        return metadata.annotations.getOrDefault(KNATIVE + "creator", "");
    }

    public Condition ready() {
        return status.conditions.stream()
                .filter(condition -> condition.type.equals("Ready"))
                .findAny()
                .orElse(new Condition("Ready", "Unknown", null, null));
    }

    public List<Map<?, ?>> containers() {
        return containers("containers");
    }

    public List<Map<?, ?>> initContainers() {
        return containers("initContainers");
    }

    private List<Map<?, ?>> containers(String field) {
        return spec.get(field) instanceof List<?> list
                ? list.stream().<Map<?, ?>>map(each -> (Map<?, ?>) each).toList()
                : List.of();
    }
}
