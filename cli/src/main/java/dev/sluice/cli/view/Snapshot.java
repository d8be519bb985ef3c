package dev.sluice.cli.view;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.ApiFailure;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import java.util.List;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A service at one moment, with its newest rollout and the autoscaler's decision for each revision. */
public record Snapshot(Service service, Rollout rollout, Part scaling) {
    /**
     * A list, or why there is none. In an incident the rest is still worth showing.
     *
     * @param caveat why the items may be out of date, if they may
     */
    public record Part(List<JsonNode> items, String caveat, String trouble) {
        public static Part of(Supplier<JsonNode> call) {
            try {
                JsonNode list = call.get();
                return new Part(AdminApi.items(list), list.path("caveat").stringValue(""), "");
            } catch (ApiFailure e) {
                if (!e.isPassing() && !e.isAbsence()) {
                    throw e;
                }
                // The service is so new that the autoscaler has yet to hear of it, or was deleted this moment.
                return new Part(List.of(), "", e.isAbsence() ? "" : e.explanation());
            }
        }
    }

    /** With {@code unknown} if the autoscaler's part is missing, so that it doesn't pass for empty. */
    public ObjectNode json() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.set("service", service.json());
        if (rollout.exists()) {
            json.set("rollout", rollout.json());
        }
        json.putArray("scaling").addAll(scaling.items);
        if (!scaling.caveat.isEmpty()) {
            json.put("caveat", scaling.caveat);
        }
        return scaling.trouble.isEmpty() ? json : json.put("unknown", scaling.trouble);
    }

    public static Snapshot of(AdminApi api, Service service) {
        return of(api, service, Rollout.newestOf(api.rollouts(service.name())));
    }

    public static Snapshot of(AdminApi api, Service service, Rollout rollout) {
        return new Snapshot(service, rollout, Part.of(() -> api.scaling(service.name())));
    }
}
