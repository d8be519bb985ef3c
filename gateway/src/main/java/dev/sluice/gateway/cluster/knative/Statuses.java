package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.Mirror;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Each kind's status, cut from a service's. They hold only fields that Knative's own CRDs would keep. */
final class Statuses {
    static final String READY = "Ready";
    static final String REFUSED = "Refused";

    static final String CLAIMED = "DomainClaimed";

    private static final String CONDITIONS = "conditions";

    private Statuses() {}

    static ObjectNode ofConfiguration(ObjectNode service) {
        ObjectNode status = service.deepCopy().retain("latestCreatedRevisionName", "latestReadyRevisionName");
        status.putArray(CONDITIONS)
                .add(condition(service, "ConfigurationsReady").put("type", READY));
        return status;
    }

    static ObjectNode ofRoute(ObjectNode service) {
        ObjectNode ready = condition(service, "RoutesReady");
        String reason = ready.path("reason").asString("");
        boolean onItsWay = reason.startsWith("Rollout") || reason.equals("IngressNotConfigured");
        ObjectNode met = ready.deepCopy().retain("lastTransitionTime").put("status", "True");
        ObjectNode status = service.deepCopy().retain("url", "address", "traffic");
        status.putArray(CONDITIONS)
                .add((onItsWay ? met : ready).deepCopy().put("type", "AllTrafficAssigned"))
                .add(met.deepCopy().put("type", "CertificateProvisioned").put("reason", "TLSNotEnabled"))
                .add((onItsWay ? ready : met).deepCopy().put("type", "IngressReady"))
                .add(ready.put("type", READY));
        return status;
    }

    static ObjectNode ofRevision(Mirror.Shown revision) {
        return Json.tree(revision.status()).without("scaleOverride");
    }

    /** A DomainMapping's, while it waits for its host. Its reader may not be allowed to know who has that. */
    static ObjectNode ofUnclaimedMapping() {
        ObjectNode status = Json.MAPPER.createObjectNode();
        for (String type : List.of(CLAIMED, READY)) {
            status.withArray("/" + CONDITIONS)
                    .addObject()
                    .put("type", type)
                    .put("status", "False")
                    .put("reason", "DomainAlreadyClaimed")
                    .put("message", "The host belongs to another namespace, until its DomainMapping there is deleted.");
        }
        return status;
    }

    /** The object's status with {@code Ready=False}. The rest stays, as it says what still serves. */
    static ObjectNode refusing(KnativeObject object, String reason, String message) {
        ObjectNode status = Json.tree(object.getStatus());
        ObjectNode ready = condition(status, READY);
        if (!ready.path("status").asString("").equals("False")) {
            ready.put(
                    "lastTransitionTime",
                    Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
        }
        status.withArray("/" + CONDITIONS)
                .removeIf(condition -> condition.path("type").asString("").equals(READY))
                .add(ready.put("type", READY)
                        .put("status", "False")
                        .put("reason", reason)
                        .put("message", message));
        return status;
    }

    /** Whether its generation was seen, but not applied. */
    static boolean isRefusal(JsonNode status) {
        return condition(status, READY).path("reason").asString("").equals(REFUSED);
    }

    /** A copy; empty if there is none. */
    static ObjectNode condition(JsonNode status, String type) {
        return status.path(CONDITIONS)
                .valueStream()
                .filter(condition -> condition.path("type").asString("").equals(type))
                .map(condition -> (ObjectNode) condition.deepCopy())
                .findAny()
                .orElseGet(Json.MAPPER::createObjectNode);
    }

    static boolean holds(JsonNode condition) {
        return condition.path("status").asString("").equals("True");
    }
}
