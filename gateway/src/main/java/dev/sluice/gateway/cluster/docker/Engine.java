package dev.sluice.gateway.cluster.docker;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectContainerResponse;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.exception.NotFoundException;
import com.github.dockerjava.core.DefaultDockerClientConfig;
import com.github.dockerjava.core.DockerClientImpl;
import com.github.dockerjava.zerodep.ZerodepDockerHttpClient;
import dev.sluice.gateway.cluster.RuntimeUnreachable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.web.server.ResponseStatusException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** A Docker engine, and the threads that wait for it. */
final class Engine {
    private static final Logger log = LoggerFactory.getLogger(Engine.class);
    private static final Duration RETRY = Duration.ofMillis(500);
    private static final Duration CALL_LIMIT = Duration.ofSeconds(8);

    final DockerClient api;
    final URI address;

    /** Its queue holds a few calls for each container at most. */
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(
            16, new CustomizableThreadFactory("docker-"), new ThreadPoolExecutor.DiscardPolicy());

    /** @param host null for that of {@code DOCKER_HOST} or the current Docker context */
    Engine(@Nullable String host) {
        var builder = DefaultDockerClientConfig.createDefaultConfigBuilder();
        var config = (host == null ? builder : builder.withDockerHost(host)).build();
        address = config.getDockerHost();
        var http = new ZerodepDockerHttpClient.Builder()
                .dockerHost(address)
                .connectionTimeout(CALL_LIMIT)
                .responseTimeout(Duration.ofMinutes(2))
                .build();
        api = DockerClientImpl.getInstance(new Credentials(config), http);
    }

    /**
     * Repeats a call until the engine has answered it, so the call must be safe to repeat. An engine that is away thus
     * only delays things, and is never taken for a fault of a pod. The future never completes once it isn't wanted.
     */
    <T> CompletableFuture<T> insist(BooleanSupplier wanted, Supplier<T> call) {
        var answer = new CompletableFuture<T>();
        attempt(Duration.ZERO, wanted, call, answer);
        return answer;
    }

    /** For a caller who waits. */
    <T> T ask(Supplier<T> call) {
        try {
            return CompletableFuture.supplyAsync(call, threads)
                    .orTimeout(CALL_LIMIT.toMillis(), MILLISECONDS)
                    .join();
        } catch (RuntimeException e) {
            if (e.getCause() instanceof ResponseStatusException callersFault) {
                throw callersFault;
            }
            throw new RuntimeUnreachable("The Docker engine gave no answer: " + explain(e), e);
        }
    }

    Optional<InspectContainerResponse> inspect(String container) {
        return ifFound(() -> api.inspectContainerCmd(container).exec());
    }

    /** With its anonymous volumes, and whether or not it runs. */
    void remove(String container) {
        ifFound(() -> {
            api.removeContainerCmd(container)
                    .withForce(true)
                    .withRemoveVolumes(true)
                    .exec();
            return container;
        });
    }

    void close() {
        threads.shutdownNow();
        try {
            api.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static <T> Optional<T> ifFound(Supplier<T> call) {
        try {
            return Optional.of(call.get());
        } catch (NotFoundException e) {
            return Optional.empty();
        }
    }

    static boolean isRunning(InspectContainerResponse container) {
        return Boolean.TRUE.equals(container.getState().getRunning());
    }

    /** The engine's own sentence, where it gave one. */
    static String explain(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        String text = cause.getMessage() == null ? cause.toString() : cause.getMessage();
        if (!(cause instanceof DockerException)) {
            return text;
        }
        try {
            return JsonMapper.shared()
                    .readTree(text.replaceFirst("^Status \\d+: ", ""))
                    .path("message")
                    .asString(text);
        } catch (JacksonException notJson) {
            return text;
        }
    }

    static boolean wasNotAnswered(RuntimeException failure) {
        return NestedExceptionUtils.getMostSpecificCause(failure) instanceof IOException;
    }

    private <T> void attempt(Duration delay, BooleanSupplier wanted, Supplier<T> call, CompletableFuture<T> answer) {
        Runnable task = () -> {
            try {
                if (wanted.getAsBoolean()) {
                    answer.complete(call.get());
                }
            } catch (RuntimeException e) {
                if (wasNotAnswered(e)) {
                    log.debug("No answer from the engine: {}", explain(e));
                    attempt(RETRY, wanted, call, answer);
                } else {
                    answer.completeExceptionally(e);
                }
            }
        };
        Future<?> unused = threads.schedule(task, delay.toMillis(), MILLISECONDS);
    }
}
