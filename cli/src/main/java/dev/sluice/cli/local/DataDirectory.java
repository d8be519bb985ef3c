package dev.sluice.cli.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.util.HexFormat;

/** All that a local Sluice keeps. One launcher holds it at a time, by a lock that ends with its process. */
public final class DataDirectory implements AutoCloseable {
    static final String ADMIN_TOKEN = "token";
    static final String PROCESS_TABLE = "processes.json";

    private final Path root;
    private final FileChannel lock;

    private DataDirectory(Path root, FileChannel lock) {
        this.root = root;
        this.lock = lock;
    }

    static DataDirectory open(Path path) throws IOException {
        Path root = path.toAbsolutePath().normalize();
        DataDirectory data;
        try {
            Files.createDirectories(
                    root.resolve("logs"),
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            data = new DataDirectory(root, FileChannel.open(root.resolve("lock"), CREATE, WRITE));
        } catch (FileSystemException e) {
            throw new Failure("can't keep data in %s (%s). Choose another with --data-dir.".formatted(root, e), e);
        }
        if (data.lock.tryLock() == null) {
            data.close();
            throw new Failure(
                    "the data directory %s is in use by another `sluice up`. Stop that, or choose another with --data-dir."
                            .formatted(root));
        }
        return data;
    }

    public Path adminTokenFile() {
        return root.resolve(ADMIN_TOKEN);
    }

    public String adminToken() throws IOException {
        return secret(adminTokenFile());
    }

    public Path logs() {
        return root.resolve("logs");
    }

    String serviceToken() throws IOException {
        return secret(root.resolve("service-token"));
    }

    String activatorToken() throws IOException {
        return secret(root.resolve("activator-token"));
    }

    Path postgresPasswordFile() {
        return root.resolve("postgres-password");
    }

    String postgresPassword() throws IOException {
        return secret(postgresPasswordFile());
    }

    Path postgres() {
        return root.resolve("postgres");
    }

    Path pods() {
        return root.resolve("pods");
    }

    Path containers() {
        return root.resolve("docker");
    }

    Path processTable() {
        return root.resolve(PROCESS_TABLE);
    }

    private static synchronized String secret(Path file) throws IOException {
        if (!Files.exists(file)) {
            byte[] random = new byte[24];
            new SecureRandom().nextBytes(random);
            Disk.writePrivately(file, HexFormat.of().formatHex(random) + "\n");
        }
        return Files.readString(file).strip();
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }
}
