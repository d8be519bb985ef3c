package dev.sluice.gateway.cluster.kubelet;

import com.fasterxml.jackson.annotation.JsonAlias;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One life of one container. No call blocks, and no future fails. */
public interface Run {
    /** How much of its log the fault of a crash quotes. */
    int LAST_LINES = 20;

    int LAST_BYTES = 2048;

    /**
     * What the next gateway knows it by.
     *
     * @param name a pid, or the name of a Docker container
     */
    record Id(@JsonAlias("pid") String name, Instant startedAt) {}

    /**
     * How it ended.
     *
     * @param code empty if nobody saw it
     * @param cause such as {@code OOMKilled}; empty if the host knows of none
     */
    record Exit(OptionalInt code, String cause, String lastWords) {}

    Id id();

    /** What the pods feed says of its image, if anything. */
    @Nullable
    String imageId();

    CompletableFuture<Exit> exit();

    /** Whether a probe's command exits with 0 in time. */
    CompletableFuture<Boolean> passes(List<String> command, Duration timeout);

    void terminate();

    /** Does nothing once it has exited. */
    void kill();
}
