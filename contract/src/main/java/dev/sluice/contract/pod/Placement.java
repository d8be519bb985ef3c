package dev.sluice.contract.pod;

import java.time.Instant;

/**
 * Where an activator runs, so that the gateway can tell whether a silent one has ended.
 *
 * @param name {@code namespace/name} of a pod, or the id of a process or a Docker container on the gateway's
 *     machine
 * @param startedAt when the activator's process started; what began later under the same name is not this activator
 */
public record Placement(Kind kind, String name, Instant startedAt) {
    /** {@code POST} answers {@code true} only if the activator is known to have ended or its node to be lost. */
    public static final String ENDED_PATH = "/internal/placements/ended";

    /** What {@link #name} names. */
    public enum Kind {
        PROCESS,
        POD,
        CONTAINER
    }
}
