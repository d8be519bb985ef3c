package dev.sluice.cli.local;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** File operations that a crash can't leave half done. */
final class Disk {
    private Disk() {}

    /** The file is whole or absent, and only its owner can read it, as with every temporary file. */
    static void writePrivately(Path file, String text) throws IOException {
        Path draft = Files.createTempFile(file.getParent(), file.getFileName().toString(), ".new");
        Files.writeString(draft, text, WRITE, SYNC);
        Files.move(draft, file, ATOMIC_MOVE);
    }

    /** Makes {@code directory} unless it exists: {@code filler} fills a draft, which then takes its name. */
    static void makeOnce(Path directory, Filler filler) throws IOException, InterruptedException {
        if (Files.exists(directory)) {
            return;
        }
        Files.createDirectories(directory.getParent());
        Path draft = Files.createTempDirectory(directory.getParent(), directory.getFileName() + ".new");
        try {
            filler.fill(draft);
            Files.move(draft, directory, ATOMIC_MOVE);
        } finally {
            deleteTree(draft);
        }
    }

    private static void deleteTree(Path root) throws IOException {
        if (Files.exists(root)) {
            try (Stream<Path> tree = Files.walk(root)) {
                for (Path path : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }

    interface Filler {
        void fill(Path draft) throws IOException, InterruptedException;
    }
}
