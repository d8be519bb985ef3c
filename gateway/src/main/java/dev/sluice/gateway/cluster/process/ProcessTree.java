package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.kubelet.Loop;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A process and all that it started. It leads a process group, which still holds the children of a parent that has
 * died, and which a Ctrl-C in the gateway's terminal doesn't reach before the pod has drained.
 */
final class ProcessTree {
    private static final Logger log = LoggerFactory.getLogger(ProcessTree.class);

    /** Both replace themselves with the command. macOS has no setsid, but comes with Perl. */
    private static final List<String> IN_A_NEW_GROUP = find("setsid", "/usr/bin:/bin", Path.of("/"))
            .map(setsid -> List.of(setsid.toString()))
            .orElse(List.of("/usr/bin/perl", "-e", "setpgrp; exec {$ARGV[0]} @ARGV or die $!", "--"));

    private final ProcessId id;
    private final ProcessHandle leader;
    private final @Nullable Process child;
    private final Set<ProcessHandle> descendants = new HashSet<>();

    private ProcessTree(ProcessId id, ProcessHandle leader, @Nullable Process child) {
        this.id = id;
        this.leader = leader;
        this.child = child;
    }

    static ProcessTree start(List<String> command, Map<String, String> environment, Path directory, Redirect output)
            throws IOException {
        if (!Files.isDirectory(directory)) {
            throw new IOException("the working directory " + directory + " does not exist");
        }
        String name = command.isEmpty() ? "" : command.get(0);
        Path program = find(name, environment.getOrDefault("PATH", ""), directory)
                .orElseThrow(() -> new IOException("'" + name + "' is not an executable file "
                        + (name.contains("/") ? "from " + directory : "on the PATH")));
        List<String> line = new ArrayList<>(IN_A_NEW_GROUP);
        line.add(program.toString());
        line.addAll(command.subList(1, command.size()));
        var builder = new ProcessBuilder(line)
                .directory(directory.toFile())
                .redirectInput(new File("/dev/null"))
                .redirectOutput(output)
                .redirectErrorStream(true);
        builder.environment().clear();
        builder.environment().putAll(environment);
        Process child = builder.start();
        return new ProcessTree(new ProcessId(child.pid(), Instant.now()), child.toHandle(), child);
    }

    /** Takes over what an earlier gateway started, if it still runs. */
    static Optional<ProcessTree> adopt(ProcessId id) {
        return id.find().map(leader -> new ProcessTree(id, leader, null));
    }

    ProcessId id() {
        return id;
    }

    /** Calls {@code then} on the loop, with the exit code if there is one: only a parent learns it. */
    void onExit(Loop loop, Consumer<OptionalInt> then) {
        if (child != null) {
            var unused =
                    child.onExit().thenAccept(ended -> loop.soon(() -> then.accept(OptionalInt.of(ended.exitValue()))));
        } else if (ProcessId.isRunning(leader)) {
            loop.after(Duration.ofMillis(100), () -> onExit(loop, then));
        } else {
            loop.soon(() -> then.accept(OptionalInt.empty()));
        }
    }

    void terminate() {
        leader.descendants().forEach(descendants::add);
        leader.destroy();
        descendants.forEach(ProcessHandle::destroy);
    }

    void killIfRunning() {
        if (leader.isAlive()) {
            kill();
        }
    }

    /** Also for a leader that has just exited: a container takes its children with it. */
    void kill() {
        if (leader.isAlive()) {
            leader.descendants().forEach(descendants::add);
        }
        leader.destroyForcibly();
        descendants.forEach(ProcessHandle::destroyForcibly);
        try {
            new ProcessBuilder("/bin/sh", "-c", "kill -s KILL -- -" + id.pid())
                    .redirectError(Redirect.DISCARD)
                    .start()
                    .waitFor();
        } catch (IOException e) {
            log.warn("Could not kill process group {}: {}", id.pid(), e.toString());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Looks on the pod's PATH, where the JDK would look on the gateway's. */
    private static Optional<Path> find(String program, String path, Path directory) {
        return (program.contains("/") ? Stream.of("") : Stream.of(path.split(":")))
                .map(entry -> directory.resolve(entry).resolve(program))
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }
}
