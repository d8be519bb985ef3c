package dev.sluice.simulator;

import java.util.SplittableRandom;

/** A connection: messages arrive in order, a few milliseconds later, or when a stall is over. */
final class Link {
    private final Timeline time;
    private final SplittableRandom random;
    private double freeAt;

    Link(Timeline time) {
        this.time = time;
        this.random = time.newRandom();
    }

    void send(Runnable delivery) {
        freeAt = Math.max(freeAt, time.now() + random.nextDouble(0.001, 0.01));
        time.at(freeAt, delivery);
    }

    void stall(double seconds) {
        freeAt = Math.max(freeAt, time.now() + seconds);
    }
}
