package dev.sluice.gateway.cluster.process;

import dev.sluice.contract.pod.Placement;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A process, told by its start from any later one with the same pid. */
public record ProcessId(long pid, Instant startedAt) {
    /** The kernel counts a start from a boot time in whole seconds, which two readers may round differently. */
    private static final Duration TOLERANCE = Duration.ofSeconds(2);

    /** Whether an activator on this machine has ended. It can run here whichever runtime has the pods. */
    public static boolean hasEnded(Placement placement) {
        return placement.name().matches("\\d{1,18}")
                && new ProcessId(Long.parseLong(placement.name()), placement.startedAt())
                        .find()
                        .isEmpty();
    }

    /** The process, if it still runs. */
    Optional<ProcessHandle> find() {
        return ProcessHandle.of(pid)
                .filter(ProcessId::isRunning)
                .filter(found -> found.info()
                        .startInstant()
                        .map(start -> !start.isAfter(startedAt.plus(TOLERANCE)))
                        .orElse(true));
    }

    /** The JDK calls a zombie alive, and an orphan stays one where init doesn't reap, as in many containers. */
    static boolean isRunning(ProcessHandle process) {
        try {
            String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"), StandardCharsets.ISO_8859_1);
            return process.isAlive() && !stat.startsWith(") Z", stat.lastIndexOf(')'));
        } catch (IOException goneOrNotLinux) {
            return process.isAlive();
        }
    }
}
