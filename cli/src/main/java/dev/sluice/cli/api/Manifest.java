package dev.sluice.cli.api;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A user's file, byte for byte: only the API interprets it. */
public final class Manifest {
    private static final int LARGEST = 1 << 20;

    private final String origin;
    private final byte[] content;

    private Manifest(String origin, InputStream in) throws IOException {
        this.origin = origin;
        this.content = in.readNBytes(LARGEST + 1);
        if (content.length == 0) {
            throw new Failure(origin + " is empty. Check the step that was to write it.");
        }
        if (content.length > LARGEST) {
            throw new Failure(origin + " is larger than 1 MiB. Split it into several files.");
        }
    }

    /** Each path is a file, a folder of them, or {@code -} for standard input. */
    public static List<Manifest> readAll(List<Path> paths, boolean recursive, InputStream standardInput) {
        return paths.stream()
                .flatMap(path -> Files.isDirectory(path) ? filesIn(path, recursive).stream() : Stream.of(path))
                .distinct()
                .map(file -> read(file, standardInput))
                .toList();
    }

    private static List<Path> filesIn(Path folder, boolean recursive) {
        try (Stream<Path> entries = Files.walk(folder.resolve("."), recursive ? Integer.MAX_VALUE : 1)) {
            List<Path> files = entries.map(folder.resolve(".")::relativize)
                    .filter(Manifest::looksLikeOne)
                    .map(folder::resolve)
                    .filter(file -> !Files.isDirectory(file))
                    .sorted()
                    .toList();
            if (files.isEmpty()) {
                throw new Failure("%s holds no .yaml, .yml or .json file.%s"
                        .formatted(folder, recursive ? "" : " Add -R to look in its folders too."));
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new Failure("can't read " + folder + ": " + e, e);
        }
    }

    /** Hidden names are those of editors, of Git, and of Sluice's own data. */
    private static boolean looksLikeOne(Path relative) {
        String name = "/" + relative;
        return !name.contains("/.") && name.matches("(?is).*\\.(ya?ml|json)");
    }

    private static Manifest read(Path file, InputStream standardInput) {
        boolean piped = file.toString().equals("-");
        try (InputStream in = piped ? standardInput : Files.newInputStream(file)) {
            return new Manifest(piped ? "standard input" : file.toString(), in);
        } catch (NoSuchFileException e) {
            String advice =
                    file.toString().matches("https?:.*") ? ". For a URL: curl -fsS URL | sluice apply -f -" : "";
            throw new Failure("there is no file " + file + advice, e);
        } catch (IOException e) {
            throw new Failure("can't read " + file + ": " + e, e);
        }
    }

    byte[] content() {
        return content;
    }

    @Override
    public String toString() {
        return origin;
    }
}
