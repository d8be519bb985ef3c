package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.activators.Activators;
import java.time.Instant;
import java.util.random.RandomGenerator;

/** What all services and revisions of a fleet share. */
record Surroundings(
        Activators activators, Effects effects, Journal journal, RandomGenerator random, Instant startedAt) {}
