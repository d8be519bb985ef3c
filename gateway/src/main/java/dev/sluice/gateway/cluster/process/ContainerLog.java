package dev.sluice.gateway.cluster.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.gateway.cluster.PodRuntime;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/**
 * What a container wrote, over all its restarts. The process appends to the file itself, with no pipe through the
 * gateway, so that it outlives a gateway that is killed.
 */
record ContainerLog(Path file) {
    static final long LARGEST = 4L * PodRuntime.LOG_BYTES;

    ProcessBuilder.Redirect appending() {
        return ProcessBuilder.Redirect.appendTo(file.toFile());
    }

    /** Keeps the end of a log that has grown too long. A line that is written at this very moment may be lost. */
    void trim() {
        if (file.toFile().length() > LARGEST) {
            try (var log = new RandomAccessFile(file.toFile(), "rw")) {
                byte[] end = end(file, PodRuntime.LOG_BYTES);
                log.setLength(0);
                Files.write(older(), end);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    String tail(int lines, int bytes) {
        byte[] newer = end(file, bytes);
        byte[] older = end(older(), bytes - newer.length);
        byte[] both = Arrays.copyOf(older, older.length + newer.length);
        System.arraycopy(newer, 0, both, older.length, newer.length);
        String text = new String(both, UTF_8);
        int cut = text.length() - 1;
        for (int line = 0; line < lines && cut >= 0; line++) {
            cut = text.lastIndexOf('\n', cut - 1);
        }
        return text.substring(cut + 1);
    }

    private Path older() {
        return file.resolveSibling(file.getFileName() + ".1");
    }

    private static byte[] end(Path path, int bytes) {
        if (!Files.exists(path)) {
            return new byte[0];
        }
        try (var in = Files.newInputStream(path)) {
            long unused = in.skip(Math.max(0, Files.size(path) - bytes));
            return in.readNBytes(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
