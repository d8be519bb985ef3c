package dev.sluice.gateway.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import org.springframework.web.server.ResponseStatusException;

/** The input is a position, then a runtime's log. A follower that begins anywhere gets the rest once, and no more. */
public final class LogPositionsFuzz {
    private LogPositionsFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        String[] parts = new String(bytes, UTF_8).split("\n", 2);
        String log = parts.length > 1 ? parts[1] : "";
        LogPage page;
        try {
            page = read(parts[0], log);
        } catch (ResponseStatusException refused) {
            assertThat(refused.getStatusCode().value()).isEqualTo(400);
            return;
        }
        assertThat(page.text().length()).isLessThanOrEqualTo(log.length());
        assertThat(read(page.position(), log).text())
                .as("what is new when nothing was written")
                .isEmpty();
    }

    private static LogPage read(String position, String log) {
        return StampedLog.read(position, () -> log, second -> log);
    }
}
