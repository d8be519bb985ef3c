package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.kubelet.Refusals;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Finds what in a pod spec a process can't honour. */
final class ProcessSupport {
    private ProcessSupport() {}

    static Optional<Fault> refusal(JsonNode spec) {
        var refusals = new Refusals("a process");
        refusals.checkContainers(spec, Set.of(), (container, subject) -> check(container, subject, refusals));
        refusals.checkPod(spec, Set.of("resources"));
        return refusals.fault("This Sluice runs containers as local processes");
    }

    private static void check(JsonNode container, String subject, Refusals refusals) {
        String image = container.path("image").asString("");
        if (!image.equals("process")) {
            refusals.add(
                    subject + " has the image '" + image
                            + "', which needs the Docker or the Kubernetes runtime (here, use 'image: process' with a command)");
        } else if (container.path("command").isEmpty()) {
            refusals.add(subject + " needs a command, since no image supplies one");
        }
        if (!isPath(container.path("workingDir").asString(""))) {
            refusals.add(subject + " has a workingDir with a character that this system or its locale does not allow");
        }
    }

    private static boolean isPath(String text) {
        try {
            Path unused = Path.of(text);
            return true;
        } catch (InvalidPathException e) {
            return false;
        }
    }
}
