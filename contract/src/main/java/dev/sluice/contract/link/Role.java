package dev.sluice.contract.link;

import java.util.Locale;

/** Whom a token stands for. */
public enum Role {
    /** A person or a pipeline at the admin door. */
    ADMIN,
    /** The gateway, the rollout service or the autoscaler. */
    SERVICE,
    /** An activator, which faces the public and may only read routes and report load. */
    ACTIVATOR,
    /** A scraper, which may only read metrics. */
    METRICS;

    /** Its name under {@code sluice.token}. */
    String key() {
        return name().toLowerCase(Locale.ROOT);
    }
}
