package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.pod.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import tools.jackson.databind.JsonNode;

/** Collects what in a pod spec a host can't honour. A field that is not known to be harmless is refused. */
public final class Refusals {
    private static final Set<String> POD_FIELDS = Set.of(
            "containers",
            "initContainers",
            "affinity",
            "nodeSelector",
            "tolerations",
            "topologySpreadConstraints",
            "priorityClassName",
            "priority",
            "preemptionPolicy",
            "schedulerName",
            "imagePullSecrets",
            "enableServiceLinks",
            "automountServiceAccountToken");
    private static final Set<String> CONTAINER_FIELDS = Set.of(
            "name",
            "image",
            "imagePullPolicy",
            "command",
            "args",
            "workingDir",
            "env",
            "ports",
            "resources",
            "restartPolicy",
            "startupProbe",
            "readinessProbe",
            "livenessProbe",
            "terminationMessagePath",
            "terminationMessagePolicy");

    private final String host;
    private final List<String> reasons = new ArrayList<>();

    /** @param host as in "which <i>a process</i> can't honour" */
    public Refusals(String host) {
        this.host = host;
    }

    public static boolean isSet(JsonNode value) {
        return value.isContainer()
                ? !value.isEmpty()
                : !Set.of("", "false").contains(value.isNull() ? "" : value.asString(""));
    }

    /** @param alsoHonoured the pod's fields that this host takes beside those that every host does */
    public void checkPod(JsonNode spec, Set<String> alsoHonoured) {
        checkFields(spec, "the pod", "", POD_FIELDS, alsoHonoured);
    }

    /** @param more the host's own checks, which get each container with the words that name it */
    public void checkContainers(JsonNode spec, Set<String> alsoHonoured, BiConsumer<JsonNode, String> more) {
        for (String list : List.of("initContainers", "containers")) {
            for (JsonNode container : spec.path(list)) {
                String subject = "container '" + container.path("name").asString("") + "'";
                more.accept(container, subject);
                checkFields(container, subject, "", CONTAINER_FIELDS, alsoHonoured);
                checkContainer(container, subject);
            }
        }
    }

    /** @param prefix the way to the object, such as {@code resources.} */
    public void checkFields(JsonNode object, String subject, String prefix, Set<String> honoured) {
        checkFields(object, subject, prefix, honoured, Set.of());
    }

    public void cannotHonour(String subject, String what) {
        add(subject + " sets " + what + ", which " + host + " can't honour");
    }

    public void add(String reason) {
        reasons.add(reason);
    }

    public Optional<Fault> fault(String preamble) {
        return reasons.isEmpty()
                ? Optional.empty()
                : Optional.of(new Fault(
                        Fault.Kind.UNSUPPORTED,
                        "UnsupportedByRuntime",
                        preamble + ": " + String.join("; ", reasons) + "."));
    }

    private void checkContainer(JsonNode container, String subject) {
        // The name becomes that of a file, or of a Docker container.
        if (!container.path("name").asString("").matches("[a-z0-9][-a-z0-9]{0,62}")) {
            add(subject + " needs a name that is a DNS label");
        }
        for (JsonNode variable : container.path("env")) {
            JsonNode source = variable.path("valueFrom");
            if (!source.isEmpty()
                    && !Environment.FIELDS.containsKey(
                            source.at("/fieldRef/fieldPath").asString(""))) {
                add(subject + " takes " + variable.path("name").asString("") + " from a "
                        + String.join(", ", source.propertyNames()) + " that only a cluster has (give it a value)");
            }
        }
        if (!Environment.fits(container)) {
            add(subject + " has variables and arguments that expand past " + (Environment.LARGEST >> 20) + " MiB");
        }
        for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
            if (container.path(probe).findValues("host").stream().anyMatch(Refusals::isSet)) {
                add(subject + " has a " + probe + " with a host, and only the pod itself is probed");
            }
        }
    }

    private void checkFields(JsonNode object, String subject, String prefix, Set<String> usual, Set<String> also) {
        object.forEachEntry((field, value) -> {
            if (!usual.contains(field) && !also.contains(field) && isSet(value)) {
                cannotHonour(subject, prefix + field);
            }
        });
    }
}
