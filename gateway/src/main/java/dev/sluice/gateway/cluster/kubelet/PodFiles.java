package dev.sluice.gateway.cluster.kubelet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** A directory for each pod, named by its uid, with its record and whatever its host keeps there. */
public final class PodFiles {
    private static final Logger log = LoggerFactory.getLogger(PodFiles.class);
    private static final String RECORD = "pod.json";

    private final Path root;

    public PodFiles(Path directory) {
        root = directory.resolve("pods");
    }

    List<PodRecord> load() throws IOException {
        // Templates and logs may hold the user's secrets.
        Files.setPosixFilePermissions(Files.createDirectories(root), PosixFilePermissions.fromString("rwx------"));
        List<PodRecord> records = new ArrayList<>();
        try (Stream<Path> pods = Files.list(root)) {
            for (Path pod : pods.toList()) {
                try {
                    records.add(JsonMapper.shared().readValue(pod.resolve(RECORD), PodRecord.class));
                } catch (JacksonException e) {
                    log.warn("Skipped {}, which has no readable {}", pod, RECORD);
                }
            }
        }
        return records;
    }

    /** Atomic against a killed gateway. Not synced: what loses the page cache also ends the pods. */
    void save(PodRecord record) {
        try {
            Path pod = Files.createDirectories(root.resolve(record.identity().uid()));
            Path draft = Files.write(
                    pod.resolve(RECORD + ".new"), JsonMapper.shared().writeValueAsBytes(record));
            Files.move(draft, pod.resolve(RECORD), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Path directoryOf(String uid) {
        return root.resolve(uid);
    }

    void delete(String uid) {
        FileSystemUtils.deleteRecursively(root.resolve(uid).toFile());
    }
}
