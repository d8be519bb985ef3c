package dev.sluice.cli.api;

import java.net.URI;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A Knative Service as the API answered it. */
public record Service(JsonNode json) {
    /** What came of the newest change. */
    public enum Readiness {
        PENDING,
        READY,
        FAILED
    }

    public String name() {
        return json.at("/metadata/name").asString();
    }

    public String namespace() {
        return json.at("/metadata/namespace").asString();
    }

    public URI url() {
        return URI.create(json.at("/status/url").asString());
    }

    /** Such a service has no URL but its address inside the cluster. */
    public boolean isClusterLocal() {
        return url().getHost().endsWith(".svc.cluster.local");
    }

    public Readiness readiness() {
        if (json.at("/status/observedGeneration").asLong(0)
                < json.at("/metadata/generation").asLong(0)) {
            return Readiness.PENDING;
        }
        return switch (ready().path("status").asString("")) {
            case "True" -> Readiness.READY;
            case "False" -> Readiness.FAILED;
            default -> Readiness.PENDING;
        };
    }

    public String explanation() {
        return ready().path("message").asString(ready().path("reason").asString(""));
    }

    private JsonNode ready() {
        return json.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asString("").equals("Ready"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }
}
