package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.pod.Fault;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds what in a pod spec a process can't honour. A field that is not known to be harmless is refused. */
final class ProcessSupport {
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
            "resources",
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

    private ProcessSupport() {}

    static Optional<Fault> refusal(JsonNode spec) {
        List<String> reasons = new ArrayList<>();
        for (String list : List.of("initContainers", "containers")) {
            spec.path(list).forEach(container -> checkContainer(container, reasons));
        }
        checkFields(spec, POD_FIELDS, "the pod", reasons);
        if (reasons.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new Fault(
                Fault.Kind.UNSUPPORTED,
                "UnsupportedByRuntime",
                "This Sluice runs containers as local processes: " + String.join("; ", reasons) + "."));
    }

    private static void checkContainer(JsonNode container, List<String> reasons) {
        String name = container.path("name").asString("");
        String subject = "container '" + name + "'";
        String image = container.path("image").asString("");
        if (!image.equals("process")) {
            reasons.add(subject + " has the image '" + image
                    + "', which needs the Kubernetes runtime (here, use 'image: process' with a command)");
        } else if (container.path("command").isEmpty()) {
            reasons.add(subject + " needs a command, since no image supplies one");
        }
        // The name becomes that of a log file.
        if (!name.matches("[a-z0-9][-a-z0-9]{0,62}")) {
            reasons.add(subject + " needs a name that is a DNS label");
        }
        if (!isPath(container.path("workingDir").asString(""))) {
            reasons.add(subject + " has a workingDir with a character that this system or its locale does not allow");
        }
        checkFields(container, CONTAINER_FIELDS, subject, reasons);
        for (JsonNode variable : container.path("env")) {
            JsonNode source = variable.path("valueFrom");
            if (!source.isEmpty()
                    && !Environment.FIELDS.containsKey(
                            source.at("/fieldRef/fieldPath").asString(""))) {
                reasons.add(subject + " takes " + variable.path("name").asString("") + " from a "
                        + String.join(", ", source.propertyNames()) + " that only a cluster has (give it a value)");
            }
        }
        for (String probe : List.of("startupProbe", "readinessProbe", "livenessProbe")) {
            if (container.path(probe).findValues("host").stream().anyMatch(ProcessSupport::isSet)) {
                reasons.add(subject + " has a " + probe + " with a host, and only the process itself is probed");
            }
        }
    }

    private static void checkFields(JsonNode object, Set<String> honoured, String subject, List<String> reasons) {
        object.forEachEntry((field, value) -> {
            if (!honoured.contains(field) && isSet(value)) {
                reasons.add(subject + " sets " + field + ", which a process can't honour");
            }
        });
    }

    private static boolean isPath(String text) {
        try {
            Path unused = Path.of(text);
            return true;
        } catch (InvalidPathException e) {
            return false;
        }
    }

    private static boolean isSet(JsonNode value) {
        return value.isContainer()
                ? !value.isEmpty()
                : !value.isNull() && !Set.of("", "false").contains(value.asString());
    }
}
