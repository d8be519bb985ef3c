package dev.sluice.gateway.cluster.probe;

import dev.sluice.contract.Decision;
import java.time.Duration;
import java.util.List;

/**
 * A container's probe, with its defaults and its port filled in.
 *
 * @param asSoonAsPossible a readiness probe for which the user gave no period; {@code period} is then a kubelet's
 *     shortest
 */
@Decision
public record Probe(
        Check check,
        Duration initialDelay,
        Duration period,
        Duration timeout,
        int successThreshold,
        int failureThreshold,
        boolean asSoonAsPossible) {

    /** What a probe does. */
    public sealed interface Check {}

    /** Passes with a status from 200 to 399. */
    public record Http(boolean tls, int port, String path, List<Header> headers) implements Check {}

    public record Header(String name, String value) {}

    /** Passes once a connection is accepted. */
    public record Tcp(int port) implements Check {}

    /** Passes when {@code grpc.health.v1.Health} answers SERVING. */
    public record Grpc(int port, String service) implements Check {}

    /** Passes when the command exits with 0. */
    public record Exec(List<String> command) implements Check {}

    /** Aims at another host than the pod. The gateway never sends it: a template must not steer its connections. */
    public record Elsewhere(String host) implements Check {}

    boolean goesToThePod() {
        return !(check instanceof Exec || check instanceof Elsewhere);
    }
}
