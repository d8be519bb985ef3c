package dev.sluice.cli.api;

import java.util.LinkedHashMap;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A rollout as the API answered it. Where a service has had none, every field is empty. */
public record Rollout(JsonNode json) {
    public static Rollout newestOf(JsonNode list) {
        return new Rollout(list.at("/items/0"));
    }

    public boolean exists() {
        return !json.isMissingNode();
    }

    public boolean isRunning() {
        return exists() && !json.hasNonNull("endedAt");
    }

    public int number() {
        return json.path("number").asInt(0);
    }

    public String phase() {
        return json.path("phase").asString("");
    }

    public String hold() {
        return json.path("hold").asString("NONE");
    }

    public boolean standsAs(Rollout other) {
        return number() == other.number() && phase().equals(other.phase()) && hold().equals(other.hold());
    }

    public String message() {
        return json.path("message").asString("");
    }

    public String waitingFor() {
        return json.path("waitingFor").asString(message());
    }

    /** Empty unless it brings a new latest revision. */
    public String canary() {
        return json.at("/canary/revision").asString("");
    }

    public String stable() {
        return json.at("/canary/stable").asString("");
    }

    /** It took back what the service's spec still asks for. */
    public boolean turnedBack(Service service) {
        return service.ready().reason().equals("RolledBack")
                || (phase().equals("ROLLED_BACK") && canary().equals(service.latestRevision()));
    }

    public Map<String, Integer> from() {
        return shares("from");
    }

    public Map<String, Integer> intended() {
        return shares("intended");
    }

    private Map<String, Integer> shares(String field) {
        Map<String, Integer> percents = new LinkedHashMap<>();
        json.path(field).forEachEntry((revision, percent) -> percents.put(revision, percent.asInt(0)));
        return percents;
    }
}
