package dev.sluice.rollout.manifest;

import dev.sluice.contract.Namespaces;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Documents;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.input.Shape;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.traffic.Hosts;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;

/** Turns a request's body into a domain mapping, or refuses it with every fault it has. */
public final class DomainMappingReader {
    private static final String LABEL = "[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?";

    /** A last label of digits alone would let in IP addresses, by which load balancers check the activators. */
    private static final Pattern HOST = Pattern.compile("(?=.{1,253}$)(" + LABEL + "\\.)+(?!\\d+$)" + LABEL);

    private final Hosts hosts;
    private final Namespaces namespaces;

    private record Document(String apiVersion, String kind, ServiceShape.Metadata metadata, Spec spec, Void status) {}

    record Spec(DomainMapping.Ref ref, Map<String, String> tls) {}

    public DomainMappingReader(Hosts hosts, Namespaces namespaces) {
        this.hosts = hosts;
        this.namespaces = namespaces;
    }

    public DomainMapping.Written read(ObjectOrder order) {
        return read(
                ObjectReader.document(DomainMapping.API_VERSION, DomainMapping.KIND, order.object()),
                order.service().namespace(),
                order.service().name());
    }

    /** The manifest may leave out the name and namespace, which the path gives. */
    public DomainMapping.Written read(byte[] body, String namespace, String host) {
        var violations = new Violations();
        List<Field> documents = Documents.read(body, violations);
        if (documents.size() != 1 || !(documents.get(0).value() instanceof Map)) {
            throw Refusal.badRequest(
                    "The body must hold one DomainMapping. Send it as YAML or JSON, as with curl --data-binary @FILE.");
        }
        require(documents.get(0).get("kind"), DomainMapping.KIND);
        require(documents.get(0).get("apiVersion"), DomainMapping.API_VERSION);
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);

        Field document = Shape.conform(documents.get(0), Document.class);
        Field metadata = document.get("metadata");
        checkIdentity(metadata, namespace, host);
        MetadataRules.check(metadata, Field.of(Map.of()));
        Field tls = document.get("spec").get("tls");
        tls.refuseIf(
                tls.present(),
                "can't be honoured; add the host to the certificate of your ingress or of the activators, and remove it");
        Map<String, String> annotations = metadata.get("annotations").texts();
        annotations.keySet().removeAll(MetadataRules.WRITTEN_BY_A_CLUSTER);
        var written = new DomainMapping.Written(
                host,
                namespace,
                metadata.get("labels").texts(),
                annotations,
                ref(document.get("spec").get("ref"), namespace));
        violations.refuseIfAny(HttpStatus.UNPROCESSABLE_CONTENT);
        return written;
    }

    private void checkIdentity(Field metadata, String namespace, String host) {
        ManifestReader.agree(metadata.get("name"), host);
        ManifestReader.agree(metadata.get("namespace"), namespace);
        Field name = metadata.get("name").holding(host);
        if (HOST.matcher(host).matches()) {
            hosts.objectionToMapping(host).ifPresent(why -> name.refuse(name.quoted() + " " + why));
        } else {
            name.refuse("must be a host name in lower case, such as shop.example.org, not " + name.quoted());
        }
        Field home = metadata.get("namespace").holding(namespace);
        Names.checkName(home);
        namespaces.objection(namespace).ifPresent(home::refuse);
    }

    /** A core Service is how Knative's users name a tag's host. */
    private static DomainMapping.Ref ref(Field ref, String namespace) {
        String apiVersion = ref.get("apiVersion").text();
        String kind = ref.get("kind").text();
        ref.refuseIf(
                !List.of(Keys.API_VERSION + " Service", Keys.API_VERSION + " Route", "v1 Service")
                        .contains(apiVersion + " " + kind),
                "must name one of Sluice's services, as {apiVersion: " + Keys.API_VERSION
                        + ", kind: Service, name: NAME}");
        Names.checkHostLabel(ref.get("name"));
        Field other = ref.get("namespace");
        other.refuseIf(
                !other.text().isEmpty() && !other.text().equals(namespace),
                "must be the DomainMapping's own namespace, '" + namespace + "'");
        return new DomainMapping.Ref(apiVersion, kind, ref.get("name").text(), namespace);
    }

    private static void require(Field field, String value) {
        field.refuseIf(!field.text().equals(value), "must be '" + value + "', not " + field.quoted());
    }
}
