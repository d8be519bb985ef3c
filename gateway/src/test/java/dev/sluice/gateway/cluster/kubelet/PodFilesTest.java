package dev.sluice.gateway.cluster.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PodFilesTest {
    @Test
    void aRecordOfTheFirstVersionStillLeadsToItsProcess(@TempDir Path directory) throws IOException {
        var files = new PodFiles(directory);
        Files.copy(
                Path.of("src/test/resources/first-version/pod.json"),
                Files.createDirectories(files.directoryOf("uid")).resolve("pod.json"));

        assertThat(files.load())
                .extracting(record -> record.containers().get("user-container").run())
                .containsExactly(new Run.Id("6436", Instant.parse("2027-01-07T16:25:28.547403075Z")));
    }
}
