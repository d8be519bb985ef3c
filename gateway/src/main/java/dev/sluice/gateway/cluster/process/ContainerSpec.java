package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.ProbeReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** How one container of one pod is run. */
record ContainerSpec(
        String name,
        Role role,
        List<String> command,
        Environment environment,
        Path directory,
        @Nullable Probe startup,
        @Nullable Probe readiness,
        @Nullable Probe liveness) {

    enum Role {
        /** Runs to its end before the next starts. */
        INIT,
        /** An init container that keeps running: the next starts once it is past its startup probe. */
        SIDECAR,
        APP
    }

    static JsonNode podSpec(PodTemplate template) {
        return JsonMapper.shared().valueToTree(template.spec());
    }

    /** A pod's containers, in the order in which they start. */
    static List<ContainerSpec> of(PodRecord.Identity pod, Path workingDirectory) {
        JsonNode spec = podSpec(pod.template());
        List<ContainerSpec> all = new ArrayList<>();
        for (JsonNode init : spec.path("initContainers")) {
            boolean stays = init.path("restartPolicy").asString("").equals("Always");
            all.add(read(pod, init, stays ? Role.SIDECAR : Role.INIT, workingDirectory));
        }
        spec.path("containers").forEach(app -> all.add(read(pod, app, Role.APP, workingDirectory)));
        return all;
    }

    /** Starts the container's command, or that of an exec probe. */
    ProcessTree run(List<String> words, ProcessBuilder.Redirect output) throws IOException {
        try {
            return ProcessTree.start(environment.expand(words), environment.variables(), directory, output);
        } catch (IllegalArgumentException e) {
            throw new IOException("a variable or a path has a character that the system does not allow", e);
        }
    }

    private static ContainerSpec read(PodRecord.Identity pod, JsonNode container, Role role, Path workingDirectory) {
        // The template's port, by its number or its name, has moved to the one that this pod was given.
        var probes = new ProbeReader(port -> port.matches("\\d{1,5}")
                        && Integer.parseInt(port) != pod.template().port()
                ? Integer.parseInt(port)
                : pod.port());
        return new ContainerSpec(
                container.path("name").asString(""),
                role,
                Stream.of("command", "args")
                        .flatMap(field -> container.path(field).valueStream())
                        .map(JsonNode::asString)
                        .toList(),
                new Environment(pod, container),
                workingDirectory.resolve(container.path("workingDir").asString("")),
                probes.startupOrLiveness(container.path("startupProbe")),
                probes.readiness(container.path("readinessProbe")),
                probes.startupOrLiveness(container.path("livenessProbe")));
    }
}
