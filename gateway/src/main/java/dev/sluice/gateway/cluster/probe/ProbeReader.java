package dev.sluice.gateway.cluster.probe;

import java.time.Duration;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads probes from a Kubernetes container as JSON. */
public final class ProbeReader {
    private static final int USUAL_PERIOD_SECONDS = 10;

    private final ToIntFunction<String> ports;

    /** @param ports from a probe's port, which is a number, a name or empty, to the port to connect to */
    public ProbeReader(ToIntFunction<String> ports) {
        this.ports = ports;
    }

    public @Nullable Probe readiness(JsonNode probe) {
        return read(probe, hasNoPeriod(probe));
    }

    /** A startup or liveness probe. With no period it has Kubernetes' default, since haste here would kill the app. */
    public @Nullable Probe startupOrLiveness(JsonNode probe) {
        return read(probe, false);
    }

    public static boolean hasNoPeriod(JsonNode probe) {
        return probe.path("periodSeconds").asInt(0) <= 0;
    }

    private @Nullable Probe read(JsonNode probe, boolean asSoonAsPossible) {
        if (probe.isEmpty()) {
            return null;
        }
        return new Probe(
                check(probe),
                Duration.ofSeconds(positive(probe, "initialDelaySeconds", 0)),
                Duration.ofSeconds(positive(probe, "periodSeconds", asSoonAsPossible ? 1 : USUAL_PERIOD_SECONDS)),
                Duration.ofSeconds(positive(probe, "timeoutSeconds", 1)),
                positive(probe, "successThreshold", 1),
                positive(probe, "failureThreshold", 3),
                asSoonAsPossible);
    }

    private Probe.Check check(JsonNode probe) {
        if (probe.hasNonNull("exec")) {
            return new Probe.Exec(probe.at("/exec/command")
                    .valueStream()
                    .map(JsonNode::asString)
                    .toList());
        }
        if (probe.hasNonNull("grpc")) {
            return new Probe.Grpc(
                    port(probe.path("grpc")), probe.at("/grpc/service").asString(""));
        }
        boolean http = probe.hasNonNull("httpGet");
        JsonNode action = probe.path(http ? "httpGet" : "tcpSocket");
        String host = action.path("host").asString("");
        if (!host.isEmpty()) {
            return new Probe.Elsewhere(host);
        }
        return http ? httpGet(action) : new Probe.Tcp(port(action));
    }

    private Probe.Http httpGet(JsonNode action) {
        String path = action.path("path").asString("");
        return new Probe.Http(
                action.path("scheme").asString("").equals("HTTPS"),
                port(action),
                path.startsWith("/") ? path : "/" + path,
                action.path("httpHeaders")
                        .valueStream()
                        .map(header -> new Probe.Header(
                                header.path("name").asString(""),
                                header.path("value").asString("")))
                        .toList());
    }

    private int port(JsonNode action) {
        String port = action.path("port").asString("");
        return ports.applyAsInt(port.equals("0") ? "" : port);
    }

    private static int positive(JsonNode probe, String field, int otherwise) {
        int value = probe.path(field).asInt(0);
        return value > 0 ? value : otherwise;
    }
}
