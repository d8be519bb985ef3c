package dev.sluice.gateway.cluster.knative;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A replica's certificate and its successor, which is served only once the API server has had time to trust it. */
final class Certificates {
    private static final Duration SETTLING = Duration.ofMinutes(1);

    private final String host;
    private Certificate serving;
    private @Nullable Certificate next;
    private @Nullable Instant nextPublishedAt;

    Certificates(String host, Instant now) {
        this.host = host;
        this.serving = Certificate.issue(host, now);
    }

    synchronized Certificate serving() {
        return serving;
    }

    /** Renews what is due, and gives what the API server must trust, as PEM. */
    synchronized String toPublish(Instant now) {
        if (next != null && nextPublishedAt != null && now.isAfter(nextPublishedAt.plus(SETTLING))) {
            serving = next;
            next = null;
            nextPublishedAt = null;
        }
        if (next == null && now.isAfter(serving.renewAt())) {
            next = Certificate.issue(host, now);
        }
        return serving.pem() + (next == null ? "" : next.pem());
    }

    synchronized void published(Instant now) {
        if (next != null && nextPublishedAt == null) {
            nextPublishedAt = now;
        }
    }
}
