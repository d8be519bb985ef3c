package dev.sluice.gateway.admin.dashboard.view;

import dev.sluice.gateway.admin.dashboard.api.Pod;
import dev.sluice.gateway.admin.dashboard.api.Revision;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One pod, with its probes and the log of one container.
 *
 * @param pod null once it has gone, like {@code revision}
 * @param container empty for the one that takes requests
 */
public record PodView(
        ServiceView service,
        String name,
        @Nullable Pod pod,
        @Nullable Revision revision,
        String container) {

    public record Probe(String container, String kind, String check, Badge result) {}

    public List<String> containers() {
        return specs().map(spec -> String.valueOf(spec.get("name"))).toList();
    }

    /** Runtimes report a pod's readiness and its restarts, so all its containers show the same result. */
    public List<Probe> probes(Pod present) {
        List<Probe> probes = new ArrayList<>();
        specs().forEach(spec -> Stream.of("startup", "readiness", "liveness").forEach(kind -> {
            if (spec.get(kind + "Probe") instanceof Map<?, ?> probe) {
                probes.add(new Probe(String.valueOf(spec.get("name")), kind, check(probe), result(kind, present)));
            }
        }));
        return probes;
    }

    public String logs() {
        return service.link("/pods/" + name + "/logs?container=" + container);
    }

    private Stream<Map<?, ?>> specs() {
        return revision == null
                ? Stream.of()
                : Stream.concat(revision.containers().stream(), revision.initContainers().stream());
    }

    private static Badge result(String kind, Pod pod) {
        if (kind.equals("liveness")) {
            return pod.restarts() == 0
                    ? new Badge("No restart", Badge.Tone.GOOD)
                    : new Badge(Words.count(pod.restarts(), "restart") + ", for any cause", Badge.Tone.WARN);
        }
        boolean wasReady = pod.state() != Pod.State.STARTING && pod.state() != Pod.State.BROKEN;
        if (kind.equals("startup")) {
            return wasReady ? new Badge("Passed", Badge.Tone.GOOD) : new Badge("Pod not ready yet", Badge.Tone.QUIET);
        }
        return Pods.readiness(pod);
    }

    private static String check(Map<?, ?> probe) {
        if (probe.get("httpGet") instanceof Map<?, ?> http) {
            return "GET " + Objects.toString(http.get("path"), "/");
        }
        if (probe.get("exec") instanceof Map<?, ?> exec) {
            return "exec " + exec.get("command");
        }
        return probe.containsKey("grpc") ? "gRPC health check" : "TCP connection";
    }
}
