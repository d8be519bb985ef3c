package dev.sluice.cli.api;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** A user's file, byte for byte: only the API interprets it. */
public final class Manifest {
    private static final int LARGEST = 1 << 20;

    private final Path file;
    private final byte[] content;

    private Manifest(Path file, byte[] content) {
        this.file = file;
        this.content = content;
    }

    public static Manifest read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] content = in.readNBytes(LARGEST + 1);
            if (content.length > LARGEST) {
                throw new Failure(file + " is larger than 1 MiB. Split it into several files.");
            }
            return new Manifest(file, content);
        } catch (NoSuchFileException e) {
            throw new Failure("there is no file " + file, e);
        } catch (IOException e) {
            throw new Failure("can't read " + file + ": " + e, e);
        }
    }

    String mediaType() {
        return file.toString().endsWith(".json") ? "application/json" : "application/yaml";
    }

    BodyPublisher body() {
        return BodyPublishers.ofByteArray(content);
    }

    @Override
    public String toString() {
        return file.toString();
    }
}
