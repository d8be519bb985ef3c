package dev.sluice.gateway.cluster.docker;

import static dev.sluice.gateway.cluster.PodRuntime.LOG_BYTES;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.dockerjava.api.command.LogContainerCmd;
import com.github.dockerjava.api.exception.DockerException;
import com.github.dockerjava.api.model.Frame;
import dev.sluice.gateway.cluster.LogPage;
import dev.sluice.gateway.cluster.StampedLog;
import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletionException;

/** What a container wrote. Empty for one that has yet to be made. The engine's rotation bounds what is read. */
final class DockerLog {
    private DockerLog() {}

    static String tail(Engine engine, String container, int lines, int bytes) {
        return end(fetch(engine.api.logContainerCmd(container).withTail(lines)), bytes);
    }

    static LogPage read(Engine engine, String container, int lines, String after) {
        return StampedLog.read(
                after, () -> end(fetch(stamped(engine, container).withTail(lines)), LOG_BYTES), second -> {
                    byte[] since = fetch(stamped(engine, container)
                            .withSince((int) Math.min(second.getEpochSecond(), Integer.MAX_VALUE)));
                    return new String(since, 0, Math.min(since.length, LOG_BYTES), UTF_8);
                });
    }

    private static LogContainerCmd stamped(Engine engine, String container) {
        return engine.api.logContainerCmd(container).withTimestamps(true);
    }

    private static String end(byte[] output, int bytes) {
        int skipped = Math.max(0, output.length - bytes);
        return new String(output, skipped, output.length - skipped, UTF_8);
    }

    private static byte[] fetch(LogContainerCmd command) {
        var output = new ByteArrayOutputStream();
        try {
            command.withStdOut(true)
                    .withStdErr(true)
                    .exec(new Pieces<Frame>(frame -> output.writeBytes(frame.getPayload())))
                    .end
                    .join();
        } catch (CompletionException e) {
            if (!(e.getCause() instanceof DockerException)) {
                throw e;
            }
        }
        return output.toByteArray();
    }
}
