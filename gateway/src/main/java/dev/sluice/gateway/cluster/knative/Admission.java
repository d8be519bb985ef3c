package dev.sluice.gateway.cluster.knative;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.knative.MappingMirror;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.RevisionOrder;
import dev.sluice.contract.knative.Ruling;
import dev.sluice.gateway.cluster.knative.KnativeObject.Configuration;
import dev.sluice.gateway.cluster.knative.KnativeObject.DomainMapping;
import dev.sluice.gateway.cluster.knative.KnativeObject.Revision;
import dev.sluice.gateway.cluster.knative.KnativeObject.Route;
import dev.sluice.gateway.cluster.knative.KnativeObject.Service;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.function.Function;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Answers the API server's reviews. The rules and the defaults are the rollout service's. */
final class Admission {
    /** Long enough for a new leader, and within the time that the API server waits. */
    private static final Duration PATIENCE = Duration.ofSeconds(Registration.TIMEOUT_SECONDS - 3);

    /** As Kubernetes cuts a prefix, to add five characters of its own. */
    private static final int LONGEST_PREFIX = 58;

    /** As Knative's. Clients take a 409 for a stale version, and repeat the call. */
    private static final int REFUSED = 400;

    private final Rollout rollout;
    private final KubernetesSerialization serialization = new KubernetesSerialization();

    Admission(Rollout rollout) {
        this.rollout = rollout;
    }

    /** From an AdmissionReview with a request to one with the response. */
    Mono<String> answer(String review) {
        JsonNode request = Json.MAPPER.readTree(review).path("request");
        return review(request)
                .timeout(PATIENCE)
                .onErrorReturn(
                        refusal(503, "Sluice can't judge this now, as its rollout service is away. Try again shortly."))
                .map(response -> {
                    ObjectNode answer = Json.MAPPER
                            .createObjectNode()
                            .put("apiVersion", "admission.k8s.io/v1")
                            .put("kind", "AdmissionReview");
                    return answer.set(
                                    "response",
                                    response.put("uid", request.path("uid").asString("")))
                            .toString();
                });
    }

    private Mono<ObjectNode> review(JsonNode request) {
        return switch (request.at("/kind/kind").asString("")) {
            case "Service" -> review(request, Service.class, ObjectOrder.REVIEW);
            case "Configuration" -> review(request, Configuration.class, ObjectOrder.REVIEW);
            case "Route" -> review(request, Route.class, ObjectOrder.REVIEW_ROUTE);
            case "DomainMapping" -> review(request, DomainMapping.class, MappingMirror.REVIEW);
            case "Revision" -> reviewRevision(request);
            default -> Mono.just(allowed());
        };
    }

    private Mono<ObjectNode> review(JsonNode request, Class<? extends KnativeObject> kind, String path) {
        KnativeObject object = read(request, kind);
        if (!object.standsAlone() && (kind == Configuration.class || kind == Route.class)) {
            // It only shows its Service, and the controller puts it back.
            return Mono.just(allowed());
        }
        return ask(path, new Source(object, null).order(null), ruling -> {
            JsonNode spec = Defaults.added(object.specTree(), Json.tree(ruling.spec()));
            return patched(spec, signed(object.annotations(), request, spec));
        });
    }

    private Mono<ObjectNode> reviewRevision(JsonNode request) {
        if (!request.hasNonNull("oldObject")) {
            return Mono.just(refusal(
                    REFUSED, "Revisions are made from a template. Create a Service or a Configuration instead."));
        }
        if (Defaults.differ(request.at("/object/spec"), request.at("/oldObject/spec"))) {
            return Mono.just(refusal(
                    REFUSED, "spec: a revision never changes. Change its Service's template, which makes a new one."));
        }
        Revision revision = read(request, Revision.class);
        var order = new RevisionOrder(revision.id(), revision.name(), RevisionOrder.live(revision.annotations()));
        return ask(RevisionOrder.REVIEW, order, ruling -> allowed());
    }

    private Mono<ObjectNode> ask(String path, Object order, Function<Ruling, ObjectNode> accepted) {
        return rollout.review(path, order)
                .retryWhen(Retry.fixedDelay(PATIENCE.toSeconds(), Duration.ofSeconds(1)))
                .map(ruling -> ruling.refusal() == null ? accepted.apply(ruling) : refusal(REFUSED, ruling.refusal()));
    }

    /** An object with {@code generateName} gets its name only later, so it is judged under one of the same form. */
    private <T extends KnativeObject> T read(JsonNode request, Class<T> kind) {
        T object = serialization.unmarshal(request.path("object").toString(), kind);
        ObjectMeta metadata = object.getMetadata();
        metadata.setNamespace(request.path("namespace").asString(""));
        if (metadata.getName() == null) {
            String prefix = requireNonNullElse(metadata.getGenerateName(), "");
            metadata.setName(prefix.substring(0, Math.min(prefix.length(), LONGEST_PREFIX)) + "xxxxx");
        }
        return object;
    }

    /** Whatever the object says of its creator and last modifier gives way to what the API server knows. */
    private static Map<String, String> signed(Map<String, String> annotations, JsonNode request, JsonNode spec) {
        String user = request.at("/userInfo/username").asString("");
        JsonNode before = request.at("/oldObject/metadata/annotations");
        annotations.put(Keys.CREATOR, before.path(Keys.CREATOR).asString(user));
        annotations.put(
                Keys.LAST_MODIFIER,
                Defaults.differ(spec, request.at("/oldObject/spec"))
                        ? user
                        : before.path(Keys.LAST_MODIFIER).asString(user));
        return annotations;
    }

    private static ObjectNode patched(JsonNode spec, Map<String, String> annotations) {
        ArrayNode patch = Json.MAPPER.createArrayNode();
        patch.addObject().put("op", "add").put("path", "/spec").set("value", spec);
        patch.addObject().put("op", "add").put("path", "/metadata/annotations").set("value", Json.tree(annotations));
        return allowed()
                .put("patchType", "JSONPatch")
                .put("patch", Base64.getEncoder().encodeToString(Json.MAPPER.writeValueAsBytes(patch)));
    }

    private static ObjectNode allowed() {
        return Json.MAPPER.createObjectNode().put("allowed", true);
    }

    private static ObjectNode refusal(int status, String message) {
        ObjectNode response = Json.MAPPER.createObjectNode().put("allowed", false);
        response.putObject("status").put("code", status).put("message", message);
        return response;
    }
}
