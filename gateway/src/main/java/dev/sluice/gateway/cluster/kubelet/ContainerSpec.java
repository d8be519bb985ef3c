package dev.sluice.gateway.cluster.kubelet;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.ProbeReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One container of one pod.
 *
 * @param json the container as Kubernetes would get it, from which a host reads how to start it
 */
public record ContainerSpec(
        String name,
        Role role,
        JsonNode json,
        @Nullable Probe startup,
        @Nullable Probe readiness,
        @Nullable Probe liveness) {

    /** When it starts, and how long it lasts. */
    public enum Role {
        /** Runs to its end before the next starts. */
        INIT,
        /** An init container that keeps running: the next starts once it is past its startup probe. */
        SIDECAR,
        APP
    }

    public static JsonNode podSpec(PodTemplate template) {
        return JsonMapper.shared().valueToTree(template.spec());
    }

    /** A pod's containers, in the order in which they start. */
    static List<ContainerSpec> of(PodRecord.Identity pod) {
        JsonNode spec = podSpec(pod.template());
        List<ContainerSpec> all = new ArrayList<>();
        for (JsonNode init : spec.path("initContainers")) {
            boolean stays = init.path("restartPolicy").asString("").equals("Always");
            all.add(read(pod, init, stays ? Role.SIDECAR : Role.INIT));
        }
        spec.path("containers").forEach(app -> all.add(read(pod, app, Role.APP)));
        return all;
    }

    public String text(String field) {
        return json.path(field).asString("");
    }

    public List<String> words(String field) {
        return json.path(field).valueStream().map(JsonNode::asString).toList();
    }

    private static ContainerSpec read(PodRecord.Identity pod, JsonNode container, Role role) {
        // The template's port, by its number or its name, has moved to the one that this pod was given.
        var probes = new ProbeReader(port -> port.matches("\\d{1,5}")
                        && Integer.parseInt(port) != pod.template().port()
                ? Integer.parseInt(port)
                : pod.port());
        return new ContainerSpec(
                container.path("name").asString(""),
                role,
                container,
                probes.startupOrLiveness(container.path("startupProbe")),
                probes.readiness(container.path("readinessProbe")),
                probes.startupOrLiveness(container.path("livenessProbe")));
    }
}
