package dev.sluice.rollout.manifest;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.ServiceId;
import dev.sluice.rollout.input.Documents;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Shape;
import dev.sluice.rollout.input.Spelling;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.settings.ClusterDefaults;
import dev.sluice.rollout.settings.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.http.HttpStatus;

/** Turns a request's body into manifests, or refuses it with every fault it has. */
public final class ManifestReader {
    private final ClusterDefaults defaults;
    private final PodRules podRules;
    private final HostAccess hostAccess;
    private final Namespaces namespaces;

    public ManifestReader(ClusterDefaults defaults, Settings.Allow allow, Namespaces namespaces) {
        this.defaults = defaults;
        this.podRules = new PodRules(defaults);
        this.hostAccess = new HostAccess(allow);
        this.namespaces = namespaces;
    }

    /** The one service that a path names. The manifest may leave out its name and namespace. */
    public Submission readOne(byte[] body, ServiceId id) {
        var violations = new Violations();
        List<Field> documents = services(body, violations);
        if (documents.size() > 1) {
            throw Refusal.badRequest(
                    "The body holds " + documents.size() + " documents. Send it to POST /api/v1/apply.");
        }
        Optional<Submission> submission = read(documents.get(0), id.namespace(), id.name());
        submission.ifPresent(read -> {
            agree(read.name(), id.name());
            agree(read.document().get("metadata").get("namespace"), id.namespace());
        });
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        return submission.orElseThrow();
    }

    /** Every service of a file. Those that name no namespace are in {@code namespace}. */
    public List<Submission> readAll(byte[] body, String namespace) {
        var violations = new Violations();
        List<Submission> submissions = services(body, violations).stream()
                .flatMap(document -> read(document, namespace, "").stream())
                .toList();
        Set<ServiceId> seen = new HashSet<>();
        for (Submission submission : submissions) {
            ServiceId id = submission.manifest().id();
            submission.name().refuseIf(!seen.add(id), "the file holds " + id + " twice; remove or rename one");
        }
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        return submissions;
    }

    /** Annotations that are to replace those of a revision that exists. */
    void checkLive(Map<String, String> annotations) {
        var violations = new Violations();
        Field metadata = Field.of(Map.of("metadata", Map.of("annotations", annotations)), violations)
                .get("metadata");
        MetadataRules.check(Field.of(Map.of()), metadata);
        new ScalingAnnotations(metadata.get("annotations"), defaults.configMap("autoscaler")).check();
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
    }

    private static List<Field> services(byte[] body, Violations violations) {
        List<Field> documents = Documents.read(body, violations).stream()
                .flatMap(document -> unlisted(document).stream())
                .toList();
        if (documents.isEmpty()) {
            throw Refusal.badRequest(
                    "The body holds no Service. Send one as YAML or JSON, as with curl --data-binary @FILE.");
        }
        return documents;
    }

    private static List<Field> unlisted(Field document) {
        if (document.value() instanceof List) {
            return document.items();
        }
        boolean list = switch (document.get("kind").text()) {
            case "List", "ServiceList" -> true;
            case "" -> document.get("items").present();
            default -> false;
        };
        return list ? document.get("items").items() : List.of(document);
    }

    private Optional<Submission> read(Field written, String usualNamespace, String usualName) {
        if (!isKnativeService(written)) {
            return Optional.empty();
        }
        Field document = Shape.conform(written, ServiceShape.class);
        Field metadata = document.get("metadata");
        Field name = orElse(metadata.get("name"), usualName);
        Field namespace = orElse(metadata.get("namespace"), usualNamespace);
        metadata.get("generateName")
                .refuseIf(
                        name.text().isEmpty() && metadata.get("generateName").present(),
                        "is not supported; set metadata.name");
        Names.checkHostLabel(name);
        Names.checkName(namespace);
        namespaces.objection(namespace.text()).ifPresent(namespace::refuse);
        var id = new ServiceId(namespace.text(), name.text());

        Field spec = document.get("spec");
        MetadataRules.check(metadata, spec.get("template").get("metadata"));
        hostAccess.check(spec.get("template"));
        new RolloutAnnotations(metadata.get("annotations"), defaults.configMap("rollout")).policy();
        Map<String, String> annotations = metadata.get("annotations").texts();
        annotations.keySet().removeAll(MetadataRules.WRITTEN_BY_A_CLUSTER);
        var manifest = new Manifest(
                id,
                metadata.get("labels").texts(),
                annotations,
                template(spec.get("template"), id),
                TrafficRules.read(spec.get("traffic"), id.name()),
                null);
        return Optional.of(new Submission(manifest, document));
    }

    private Template template(Field template, ServiceId service) {
        Field metadata = template.get("metadata");
        Field name = metadata.get("name");
        if (!name.text().isEmpty()) {
            Names.checkHostLabel(name);
            name.refuseIf(
                    !name.text().startsWith(service.name() + "-"),
                    "must begin with '" + service.name() + "-'; or remove it, and revisions are numbered");
        }
        metadata.get("generateName")
                .refuseIf(
                        metadata.get("generateName").present(),
                        "is not supported; remove it, and revisions are numbered");
        agree(metadata.get("namespace"), service.namespace());

        Field spec = template.get("spec");
        podRules.checkAndDefault(spec);
        new ScalingAnnotations(metadata.get("annotations"), defaults.configMap("autoscaler")).check();
        return new Template(
                name.text().isEmpty() ? null : name.text(),
                metadata.get("labels").texts(),
                metadata.get("annotations").texts(),
                spec.map());
    }

    /** The fields of another kind aren't worth listing one by one. */
    private static boolean isKnativeService(Field document) {
        if (!(document.value() instanceof Map)) {
            document.refuse(
                    "a Service must be a map with apiVersion, kind, metadata and spec. To send a file with curl, write --data-binary @FILE");
            return false;
        }
        Field kind = document.get("kind");
        Field apiVersion = document.get("apiVersion");
        if (kind.present() && !kind.text().equals("Service")) {
            boolean slip = Spelling.nearest(kind.text(), List.of("Service")).isPresent();
            kind.refuse("must be 'Service', not " + kind.quoted() + (slip ? "" : "; apply other kinds with kubectl"));
            return false;
        }
        if (apiVersion.present() && !apiVersion.text().equals(Keys.API_VERSION)) {
            apiVersion.refuse("must be '" + Keys.API_VERSION + "', not " + apiVersion.quoted());
            return false;
        }
        kind.refuseIf(!kind.present(), "is required; write 'kind: Service'");
        apiVersion.refuseIf(!apiVersion.present(), "is required; write 'apiVersion: " + Keys.API_VERSION + "'");
        return true;
    }

    private static Field orElse(Field field, String usual) {
        return field.text().isEmpty() ? field.holding(usual) : field;
    }

    static void agree(Field field, String expected) {
        field.refuseIf(
                !field.text().isEmpty() && !field.text().equals(expected),
                "is " + field.quoted() + ", but the request is for '" + expected + "'; make them agree");
    }
}
