package dev.sluice.cli.api;

import java.net.URI;
import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A Knative Service as the API answered it. */
public record Service(JsonNode json) {
    public ServiceName name() {
        return new ServiceName(
                json.at("/metadata/namespace").asString(""),
                json.at("/metadata/name").asString(""));
    }

    public String uid() {
        return json.at("/metadata/uid").asString("");
    }

    public String resourceVersion() {
        return json.at("/metadata/resourceVersion").asString("");
    }

    public long generation() {
        return json.at("/metadata/generation").asLong(0);
    }

    public long observedGeneration() {
        return json.at("/status/observedGeneration").asLong(0);
    }

    public String latestRevision() {
        return json.at("/status/latestCreatedRevisionName").asString("");
    }

    public String lastModifier() {
        return json.at("/metadata/annotations/serving.knative.dev~1lastModifier")
                .asString("someone");
    }

    public URI url() {
        return URI.create(json.at("/status/url").asString(""));
    }

    /** Such a service has no URL but its address inside the cluster. */
    public boolean isClusterLocal() {
        return json.at("/status/url").equals(json.at("/status/address/url"));
    }

    public Condition ready() {
        return Condition.of(json, "Ready");
    }

    public Condition routes() {
        return Condition.of(json, "RoutesReady");
    }

    /** An undo overrules its spec. */
    public boolean isUndone() {
        return Condition.of(json, "FollowsSpec").isFalse();
    }

    /** Percentages by revision, as every activator applies them. */
    public Map<String, Integer> traffic() {
        Map<String, Integer> percents = new LinkedHashMap<>();
        for (JsonNode target : json.at("/status/traffic")) {
            percents.merge(
                    target.path("revisionName").asString(""),
                    target.path("percent").asInt(0),
                    Integer::sum);
        }
        percents.values().removeIf(percent -> percent == 0);
        return percents;
    }
}
