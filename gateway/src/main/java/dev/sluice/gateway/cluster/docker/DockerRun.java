package dev.sluice.gateway.cluster.docker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.command.InspectExecResponse;
import com.github.dockerjava.api.model.Frame;
import dev.sluice.gateway.cluster.kubelet.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A Docker container that has been started. */
final class DockerRun implements Run {
    private static final Exit UNSEEN = new Exit(OptionalInt.empty(), "it was removed", "");

    private final Engine engine;
    private final Id id;
    private final @Nullable String imageId;
    private final CompletableFuture<Exit> exit;

    /** Docker can't end an exec. So one that has timed out is remembered, and no second is piled on it. */
    private final Map<List<String>, String> overdueProbes = new ConcurrentHashMap<>();

    DockerRun(Engine engine, Id id, @Nullable String imageId, CompletableFuture<?> end) {
        this.engine = engine;
        this.id = id;
        this.imageId = imageId;
        this.exit = end.thenCompose(ended -> engine.insist(
                        () -> true,
                        () -> engine.inspect(id.name()).map(this::exitOf).orElse(UNSEEN)))
                .exceptionally(failure -> UNSEEN);
    }

    @Override
    public Id id() {
        return id;
    }

    @Override
    public @Nullable String imageId() {
        return imageId;
    }

    @Override
    public CompletableFuture<Exit> exit() {
        return exit;
    }

    @Override
    public CompletableFuture<Boolean> passes(List<String> command, Duration timeout) {
        return whileRunning(() -> execute(command))
                .thenCompose(exec -> exec.map(
                                begun -> outcome(command, begun, Instant.now().plus(timeout), 10))
                        .orElseGet(() -> CompletableFuture.completedFuture(false)))
                .exceptionally(failure -> false);
    }

    /** With the image's {@code STOPSIGNAL}, as on Kubernetes. */
    @Override
    public void terminate() {
        signal(() -> engine.inspect(id.name())
                .map(container -> container.getConfig().getRawValues().get("StopSignal"))
                .map(Object::toString)
                .orElse("SIGTERM"));
    }

    @Override
    public void kill() {
        signal(() -> "SIGKILL");
    }

    /** The engine refuses a signal only for a container that no longer runs. */
    private void signal(Supplier<String> signal) {
        var unused = whileRunning(() -> {
            engine.api.killContainerCmd(id.name()).withSignal(signal.get()).exec();
            return true;
        });
    }

    private Optional<String> execute(List<String> command) {
        String overdue = overdueProbes.get(command);
        if (overdue != null
                && Engine.ifFound(() -> inspectExec(overdue))
                        .filter(InspectExecResponse::isRunning)
                        .isPresent()) {
            return Optional.empty();
        }
        overdueProbes.remove(command);
        String exec = engine.api
                .execCreateCmd(id.name())
                .withCmd(command.toArray(String[]::new))
                .exec()
                .getId();
        engine.api
                .execStartCmd(exec)
                .withDetach(true)
                .exec(new Pieces<Frame>(frame -> {}))
                .end
                .join();
        return Optional.of(exec);
    }

    /** Polls, so that a slow probe holds no thread. */
    private CompletableFuture<Boolean> outcome(List<String> command, String exec, Instant limit, long pauseMillis) {
        boolean lastLook = Instant.now().isAfter(limit);
        return whileRunning(() -> inspectExec(exec)).thenCompose(state -> {
            if (!state.isRunning()) {
                return CompletableFuture.completedFuture(Long.valueOf(0).equals(state.getExitCodeLong()));
            }
            if (lastLook) {
                overdueProbes.put(command, exec);
                return CompletableFuture.completedFuture(false);
            }
            return new CompletableFuture<Long>()
                    .completeOnTimeout(Math.min(250, 2 * pauseMillis), pauseMillis, MILLISECONDS)
                    .thenCompose(next -> outcome(command, exec, limit, next));
        });
    }

    private InspectExecResponse inspectExec(String exec) {
        return engine.api.inspectExecCmd(exec).exec();
    }

    private <T> CompletableFuture<T> whileRunning(Supplier<T> call) {
        return engine.insist(() -> !exit.isDone(), call);
    }

    private Exit exitOf(InspectContainerResponse container) {
        Long code = container.getState().getExitCodeLong();
        return new Exit(
                code == null ? OptionalInt.empty() : OptionalInt.of(code.intValue()),
                Boolean.TRUE.equals(container.getState().getOOMKilled()) ? "OOMKilled" : "",
                DockerLog.tail(engine, id.name(), LAST_LINES, LAST_BYTES));
    }
}
