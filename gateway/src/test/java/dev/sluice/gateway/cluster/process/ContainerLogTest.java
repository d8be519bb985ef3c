package dev.sluice.gateway.cluster.process;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.cluster.LogPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ContainerLogTest {
    @Test
    void aPositionOutlastsTrimsAndHalfCharactersAndOneThatIsTooOldIsAGap(@TempDir Path directory) throws IOException {
        var log = new ContainerLog(Files.createFile(directory.resolve("app.log")));
        String start = log.read(10, "").position();
        for (int round = 0; round < 2; round++) {
            Files.writeString(log.file(), "x".repeat((int) ContainerLog.LARGEST) + "\n", APPEND);
            String position = log.read(1, "").position();
            Files.writeString(log.file(), "before\n", APPEND);
            log.trim();
            Files.write(log.file(), new byte[] {'a', (byte) 0xc3}, APPEND);

            LogPage across = log.read(1, position);
            Files.write(log.file(), new byte[] {(byte) 0xa9}, APPEND);

            assertThat(across.text()).isEqualTo("before\na");
            assertThat(across.gap()).isFalse();
            assertThat(log.read(1, across.position()).text()).isEqualTo("\u00e9");
        }
        assertThat(log.read(1, start).gap()).isTrue();
    }
}
