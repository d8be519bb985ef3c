package dev.sluice.autoscaler.scale;

import java.util.function.Supplier;

/** One stage's claim on the number of pods. The words are put together only for the claim that wins. */
record Want(int pods, Reason reason, Supplier<String> because) {
    Want atLeast(int floor, Reason why, Supplier<String> words) {
        return floor > pods ? new Want(floor, why, words) : this;
    }

    Want atMost(int ceiling, Reason why, Supplier<String> words) {
        return ceiling < pods ? new Want(ceiling, why, words) : this;
    }
}
