package dev.sluice.activator.client;

import java.time.Duration;

/** How many clients may be connected, and how slow they may be. */
public record ClientLimits(int connections, Duration headTimeout, Duration bodyTimeout, Duration keepAliveTimeout) {}
