package dev.sluice.gateway.cluster.process;

import dev.sluice.gateway.cluster.kubelet.Loop;
import dev.sluice.gateway.cluster.kubelet.Run;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A container that is a process. */
final class ProcessRun implements Run {
    private final ProcessTree tree;
    private final Launcher launcher;
    private final ContainerLog log;
    private final Loop loop;
    private final CompletableFuture<Exit> exit = new CompletableFuture<>();

    ProcessRun(ProcessTree tree, Launcher launcher, ContainerLog log, Loop loop) {
        this.tree = tree;
        this.launcher = launcher;
        this.log = log;
        this.loop = loop;
        tree.onExit(loop, code -> {
            tree.kill();
            exit.complete(new Exit(code, "", log.tail(LAST_LINES, LAST_BYTES)));
        });
        loop.soon(this::trimLog);
    }

    @Override
    public Id id() {
        return new Id(Long.toString(tree.id().pid()), tree.id().startedAt());
    }

    @Override
    public String imageId() {
        return "";
    }

    @Override
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    @Override
    public CompletableFuture<Boolean> passes(List<String> command, Duration timeout) {
        var passed = new CompletableFuture<Boolean>();
        try {
            ProcessTree probe = launcher.start(command, ProcessBuilder.Redirect.DISCARD);
            loop.after(timeout, probe::killIfRunning);
            probe.onExit(loop, code -> {
                probe.kill();
                passed.complete(code.orElse(1) == 0);
            });
        } catch (IOException e) {
            passed.complete(false);
        }
        return passed;
    }

    @Override
    public void terminate() {
        tree.terminate();
    }

    @Override
    public void kill() {
        tree.killIfRunning();
    }

    /** Each second, and once more after the exit. */
    private void trimLog() {
        if (!exit.isDone()) {
            loop.after(Duration.ofSeconds(1), this::trimLog);
        }
        log.trim();
    }
}
