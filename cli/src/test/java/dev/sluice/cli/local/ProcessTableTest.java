package dev.sluice.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessTableTest {
    private Path file;
    private Process process;

    @BeforeEach
    void aLauncherListsItsChildAndIsKilled(@TempDir Path directory) throws IOException {
        file = directory.resolve("processes.json");
        process = new ProcessBuilder("sleep", "600").start();
        table().add(new Program("gateway", Tier.GATEWAY, List.of(), Map.of(), Map.of()), process.toHandle());
    }

    @AfterEach
    void endTheChild() {
        process.destroyForcibly();
    }

    @Test
    void theNextLauncherStopsTheOrphan() throws Exception {
        table().stopAll();

        assertThat(process.waitFor()).as("ended by SIGTERM").isEqualTo(143);
        assertThat(file).doesNotExist();
    }

    @Test
    void aStrangerWithTheSamePidIsLeftAlone() throws Exception {
        Files.writeString(file, Files.readString(file).replaceFirst("\"\\d{4}-", "\"2001-"));

        table().stopAll();

        assertThat(process.isAlive()).isTrue();
    }

    @Test
    void aDamagedTableIsNotTakenForAnEmptyOne() throws Exception {
        Files.writeString(file, "[{");

        assertThatThrownBy(this::table).hasMessageContaining("processes.json is damaged");
    }

    private ProcessTable table() throws IOException {
        return new ProcessTable(file, line -> {});
    }
}
