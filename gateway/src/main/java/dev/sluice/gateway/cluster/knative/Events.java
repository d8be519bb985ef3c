package dev.sluice.gateway.cluster.knative;

import dev.sluice.contract.knative.Mirror;
import dev.sluice.gateway.cluster.kubernetes.ClusterApi;
import io.fabric8.kubernetes.api.model.EventBuilder;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.node.ObjectNode;

/** Tells of a service's events as Kubernetes Events, each once. The object's status remembers how far that has got. */
record Events(ClusterApi api) {
    private static final Logger log = LoggerFactory.getLogger(Events.class);
    private static final String TOLD = "sluice.dev/last-event";

    /** Gives {@code status} with the mark of what has been told. */
    ObjectNode tell(KnativeObject object, Mirror mirror, ObjectNode status) {
        String told = object.statusTree().path("annotations").path(TOLD).asString("");
        List<String> marks = mirror.events().stream().map(Events::mark).toList();
        mirror.events().stream().skip(marks.indexOf(told) + 1L).forEach(event -> create(object, event));
        status.putObject("annotations").put(TOLD, marks.isEmpty() ? "" : marks.get(marks.size() - 1));
        return status;
    }

    /** With the time, since a lost database counts from one again. */
    private static String mark(Mirror.Happening event) {
        return event.time().getEpochSecond() + "-" + event.sequence();
    }

    private void create(KnativeObject object, Mirror.Happening happening) {
        var event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(object.id().namespace())
                .withName(object.name() + "." + object.uid().substring(0, 8) + "-" + mark(happening))
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(object.getApiVersion())
                .withKind(object.getKind())
                .withNamespace(object.id().namespace())
                .withName(object.name())
                .withUid(object.uid())
                .endInvolvedObject()
                .withNewSource()
                .withComponent("sluice")
                .endSource()
                .withType(happening.type())
                .withReason(happening.reason())
                .withMessage(happening.message() + (happening.actor() == null ? "" : " (by " + happening.actor() + ")"))
                .withFirstTimestamp(happening.time().toString())
                .withLastTimestamp(happening.time().toString())
                .withCount(1)
                .build();
        try {
            api.call(client -> client.resource(event).create());
        } catch (ClusterApi.Refusal refusal) {
            // It has been told already, or a quota is used up. Neither may hold the status back.
            log.debug("An Event of {} was refused with {}", object.id(), refusal.status);
        }
    }
}
