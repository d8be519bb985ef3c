package dev.sluice.gateway.cluster.knative;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class CertificatesTest {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Certificates certificates = new Certificates("sluice-webhook.sluice-system.svc", START);

    @Test
    void aSuccessorIsServedOnlyAfterTheApiServerHasBeenToldOfIt() {
        String first = certificates.serving().pem();
        assertThat(certificates.toPublish(day(29))).isEqualTo(first);

        // The API server is away for days.
        String both = certificates.toPublish(day(31));
        assertThat(both).startsWith(first).isNotEqualTo(first).isEqualTo(certificates.toPublish(day(40)));
        assertThat(certificates.serving().pem()).isEqualTo(first);

        certificates.published(day(40));
        assertThat(certificates.toPublish(day(40).plusSeconds(5))).isEqualTo(both);
        String second = certificates.toPublish(day(41));
        assertThat(first + second).isEqualTo(both);
        assertThat(certificates.serving().pem()).isEqualTo(second);
    }

    private static Instant day(int number) {
        return START.plus(Duration.ofDays(number));
    }
}
