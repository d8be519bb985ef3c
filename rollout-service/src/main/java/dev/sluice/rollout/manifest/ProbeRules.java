package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Checks a container's probes and writes their defaults in. */
public final class ProbeRules {
    public static final List<String> PROBES = List.of("readinessProbe", "livenessProbe", "startupProbe");
    public static final List<String> NETWORK_HANDLERS = List.of("httpGet", "tcpSocket", "grpc");

    private static final List<String> TIMINGS =
            List.of("initialDelaySeconds", "periodSeconds", "timeoutSeconds", "successThreshold", "failureThreshold");

    private ProbeRules() {}

    static void checkAndDefault(Field container, boolean serving) {
        if (serving) {
            defaultReadiness(container.open("readinessProbe"));
        }
        for (String kind : PROBES) {
            Field probe = container.get(kind);
            if (probe.present()) {
                probe.refuseIf(handlers(probe) != 1, "needs exactly one of httpGet, tcpSocket, grpc and exec");
                Field command = probe.get("exec").get("command");
                command.refuseIf(
                        probe.get("exec").present() && !command.present(),
                        "is required; write it as a list, such as [cat, /tmp/ready]");
                checkFitsItsKind(probe);
                TIMINGS.forEach(timing -> number(probe, timing));
                NETWORK_HANDLERS.stream()
                        .map(probe::get)
                        .filter(Field::present)
                        .forEach(handler -> checkHandler(handler, container, serving));
            }
        }
    }

    /** Kubernetes would refuse each pod for these, long after the manifest was accepted. */
    private static void checkFitsItsKind(Field probe) {
        if (probe.key().equals("readinessProbe")) {
            Field grace = probe.get("terminationGracePeriodSeconds");
            grace.refuseIf(grace.present(), "is for liveness and startup probes only; remove it");
        } else {
            probe.get("successThreshold")
                    .refuseIf(
                            number(probe, "successThreshold") > 1,
                            "must be 1 in a liveness or startup probe; remove it");
        }
    }

    private static void defaultReadiness(Field probe) {
        if (handlers(probe) == 0) {
            probe.open("tcpSocket");
        }
        defaultTiming(probe, "successThreshold", 1);
        if (number(probe, "periodSeconds") > 0) {
            defaultTiming(probe, "failureThreshold", 3);
            defaultTiming(probe, "timeoutSeconds", 1);
            return;
        }
        for (String timing : List.of("failureThreshold", "timeoutSeconds")) {
            probe.get(timing)
                    .refuseIf(
                            number(probe, timing) > 0,
                            "has no meaning without a period; set periodSeconds too, or remove it");
        }
    }

    private static void checkHandler(Field handler, Field container, boolean serving) {
        Field host = handler.get("host");
        host.refuseIf(
                !Set.of("", "localhost", "127.0.0.1").contains(host.text()),
                "can't be honoured, since a probe goes to its own pod; remove it, or send a Host header by httpHeaders");
        handler.map().remove("host");
        handler.get("scheme").oneOf("HTTP", "HTTPS");

        // Knative writes 0 for the serving port.
        handler.map().remove("port", 0);
        Field port = handler.get("port");
        if (port.value() instanceof String name) {
            boolean declared = container.get("ports").items().stream()
                    .anyMatch(each -> each.get("name").text().equals(name));
            port.refuseIf(
                    !serving || !(declared || name.equals("user-port")),
                    "names no port of this container; use a number");
        } else if (port.present()) {
            port.whole(1, 65_535);
        } else {
            port.refuseIf(!serving, "is required in a container that takes no requests");
        }
    }

    private static long handlers(Field probe) {
        return Stream.concat(NETWORK_HANDLERS.stream(), Stream.of("exec"))
                .filter(handler -> probe.get(handler).present())
                .count();
    }

    private static void defaultTiming(Field probe, String timing, int usual) {
        if (number(probe, timing) == 0) {
            probe.map().put(timing, usual);
        }
    }

    private static int number(Field probe, String timing) {
        return probe.get(timing).whole(0, Integer.MAX_VALUE);
    }
}
