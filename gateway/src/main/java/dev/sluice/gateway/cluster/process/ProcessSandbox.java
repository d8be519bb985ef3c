package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.kubelet.ContainerSpec;
import dev.sluice.gateway.cluster.kubelet.Environment;
import dev.sluice.gateway.cluster.kubelet.Loop;
import dev.sluice.gateway.cluster.kubelet.Run;
import dev.sluice.gateway.cluster.kubelet.Sandbox;
import dev.sluice.gateway.cluster.kubelet.StartFailure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A pod of processes shares the whole machine, and has only a directory for its logs. */
record ProcessSandbox(Path logs, Path workingDirectory, Loop loop) implements Sandbox {
    private static final Network LOOPBACK = new Network("127.0.0.1", "127.0.0.1");

    @Override
    public CompletableFuture<Network> open(@Nullable Network recorded) {
        return CompletableFuture.completedFuture(LOOPBACK);
    }

    @Override
    public CompletableFuture<?> loss() {
        return new CompletableFuture<>();
    }

    @Override
    public CompletableFuture<Run> start(ContainerSpec container, Environment environment, int attempt) {
        List<String> command = new ArrayList<>(container.words("command"));
        command.addAll(container.words("args"));
        Launcher launcher = launcher(container, environment);
        ContainerLog log = logOf(container.name());
        try {
            ProcessTree tree = launcher.start(environment.expand(command), log.appending());
            return CompletableFuture.completedFuture(new ProcessRun(tree, launcher, log, loop));
        } catch (IOException e) {
            return CompletableFuture.failedFuture(
                    new StartFailure(container.name(), "StartError", String.valueOf(e.getMessage())));
        }
    }

    @Override
    public Optional<Run> adopt(ContainerSpec container, Environment environment, Run.Id id) {
        return ProcessTree.adopt(new ProcessId(Long.parseLong(id.name()), id.startedAt()))
                .map(tree -> new ProcessRun(tree, launcher(container, environment), logOf(container.name()), loop));
    }

    @Override
    public LogPage log(String container, int attempt, int lines, String after) {
        return logOf(container).read(lines, after);
    }

    @Override
    public void close() {}

    private Launcher launcher(ContainerSpec container, Environment environment) {
        return new Launcher(environment.variables(), workingDirectory.resolve(container.text("workingDir")));
    }

    private ContainerLog logOf(String container) {
        return new ContainerLog(logs.resolve(container + ".log"));
    }
}
