package dev.sluice.cli.local;

import java.time.Duration;

/** Children stop tier by tier, in this order, each within its grace. */
enum Tier {
    /** First, while the rest can still wake a pod for a request that they hold. */
    ACTIVATORS(Duration.ofSeconds(60)),
    /** Before the gateway, or they would replace the apps that it stops. */
    CONTROLLERS(Duration.ofSeconds(15)),
    GATEWAY(Duration.ofSeconds(45)),
    DATABASE(Duration.ofSeconds(30));

    private final Duration grace;

    Tier(Duration grace) {
        this.grace = grace;
    }

    Duration grace() {
        return grace;
    }
}
