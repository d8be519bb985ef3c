package dev.sluice.rollout.manifest;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.ObjectOrder.Written;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Violations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.json.JsonMapper;

/** Reads Kubernetes objects by putting them into the shape of a Service, so that one set of rules judges both doors. */
public final class ObjectReader {
    private static final String CONFIGURATION_NAME = "configurationName";
    private static final Map<String, Object> ANY_TEMPLATE =
            Map.of("spec", Map.of("containers", List.of(Map.of("image", "example.com/any"))));

    private final ManifestReader reader;

    public ObjectReader(ManifestReader reader) {
        this.reader = reader;
    }

    /** A Service, or a Configuration together with its Route. */
    public Submission read(ObjectOrder order) {
        if (order.manager().kind().equals(Manager.SERVICE)) {
            return read(order.service(), order.object());
        }
        Written configuration = order.object();
        allowOnly(configuration, "template");
        Written route = requireNonNullElse(order.route(), new Written(Map.of(), Map.of(), Map.of()));
        Map<String, Object> spec = new TreeMap<>(configuration.spec());
        spec.put("traffic", order.route() == null ? List.of() : traffic(route));
        Submission both = read(
                order.service(),
                new Written(
                        joined(configuration.labels(), route.labels()),
                        joined(configuration.annotations(), route.annotations()),
                        spec));
        return new Submission(both.manifest().behind(order.manager().route()), both.document());
    }

    /** A Route by itself, which may come before its Configuration. */
    public List<Target> readRoute(ServiceId id, Written route) {
        Map<String, Object> spec = Map.of("template", ANY_TEMPLATE, "traffic", traffic(route));
        return read(id, new Written(route.labels(), route.annotations(), spec))
                .manifest()
                .traffic();
    }

    /** A Revision of this service. It is held to today's rules like any other template. */
    public Template readRevision(Manifest owner, Written revision) {
        Map<String, Object> template = Map.of("metadata", metadata(revision), "spec", revision.spec());
        return read(owner.id(), new Written(owner.labels(), owner.annotations(), Map.of("template", template)))
                .manifest()
                .template();
    }

    public void checkLive(Map<String, String> annotations) {
        reader.checkLive(annotations);
    }

    private Submission read(ServiceId id, Written written) {
        return reader.readOne(document(Keys.API_VERSION, "Service", written), id);
    }

    /** As the body of a REST call. */
    static byte[] document(String apiVersion, String kind, Written written) {
        return JsonMapper.shared()
                .writeValueAsBytes(Map.of(
                        "apiVersion", apiVersion, "kind", kind, "metadata", metadata(written), "spec", written.spec()));
    }

    /** A Route names the Configuration whose latest revision it follows, where a Service names nothing. */
    private static List<Map<String, Object>> traffic(Written route) {
        allowOnly(route, "traffic");
        var violations = new Violations();
        Field traffic =
                Field.of(Map.of("spec", route.spec()), violations).get("spec").get("traffic");
        traffic.refuseIf(traffic.items().isEmpty(), "is required; list a target with its percent");
        List<Map<String, Object>> targets = new ArrayList<>();
        for (Field target : traffic.items()) {
            target.refuseIf(
                    target.get("revisionName").text().isEmpty()
                            == target.get(CONFIGURATION_NAME).text().isEmpty(),
                    "needs exactly one of revisionName and configurationName");
            Map<String, Object> plain = new TreeMap<>(target.map());
            plain.remove(CONFIGURATION_NAME);
            targets.add(plain);
        }
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        return targets;
    }

    private static void allowOnly(Written written, String field) {
        var violations = new Violations();
        for (Field entry :
                Field.of(Map.of("spec", written.spec()), violations).get("spec").entries()) {
            entry.refuseIf(!entry.key().equals(field), "is not a field here; this kind has only '" + field + "'");
        }
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
    }

    private static Map<String, Object> metadata(Written written) {
        return Map.of("labels", written.labels(), "annotations", written.annotations());
    }

    private static Map<String, String> joined(Map<String, String> first, Map<String, String> second) {
        Map<String, String> both = new TreeMap<>(first);
        both.putAll(second);
        return both;
    }
}
