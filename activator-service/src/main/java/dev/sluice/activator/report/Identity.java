package dev.sluice.activator.report;

import dev.sluice.contract.pod.Placement;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Who this activator is to the autoscaler and to its peers. */
public record Identity(String id, Placement placement, String ip) {
    /**
     * A pod where the environment names one, a Docker container where it says so, and otherwise this process.
     *
     * @param address the address that it listens on
     */
    public static Identity of(Function<String, @Nullable String> environment, String address) {
        ProcessHandle process = ProcessHandle.current();
        Instant startedAt = process.info().startInstant().orElseGet(Instant::now);
        String namespace = environment.apply("POD_NAMESPACE");
        String pod = environment.apply("POD_NAME");
        String podIp = environment.apply("POD_IP");
        String unique = UUID.randomUUID().toString().substring(0, 8);
        String ip = address.equals("0.0.0.0") || address.equals("::") ? "127.0.0.1" : address;
        String container = environment.apply("HOSTNAME");
        if (container != null && Boolean.parseBoolean(environment.apply("sluice.activator.in-docker"))) {
            // Docker notes a start a little after the process began, so that time would pass for a restart.
            var placement = new Placement(Placement.Kind.CONTAINER, container, Instant.now());
            return new Identity(container + "-" + unique, placement, ip);
        }
        if (namespace == null || pod == null) {
            var placement = new Placement(Placement.Kind.PROCESS, Long.toString(process.pid()), startedAt);
            return new Identity(process.pid() + "-" + unique, placement, ip);
        }
        if (podIp == null) {
            throw new IllegalStateException("Set POD_IP beside POD_NAME, so that other activators can reach this one");
        }
        return new Identity(
                pod + "-" + unique, new Placement(Placement.Kind.POD, namespace + "/" + pod, startedAt), podIp);
    }
}
