package dev.sluice.gateway.cluster.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestartBackoffTest {
    @Test
    void theFirstRestartIsAtOnceThenPausesDoubleUntilALongRunForgivesThem() {
        List<RestartBackoff> crashes = Stream.iterate(
                        RestartBackoff.NONE, backoff -> backoff.afterRunOf(Duration.ofSeconds(1)))
                .skip(1)
                .limit(100)
                .toList();

        assertThat(crashes)
                .map(backoff -> backoff.pause().toSeconds())
                .startsWith(0L, 10L, 20L, 40L, 80L, 160L, 300L)
                .endsWith(300L);
        assertThat(crashes.get(99).afterRunOf(Duration.ofMinutes(10)).pause()).isZero();
    }
}
