package dev.sluice.gateway.admin.dashboard.api;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How many pods the autoscaler wants for a revision, and why. Only a past one has a time. */
public record Decision(String revision, @Nullable Instant at, int pods, String sentence, Inputs inputs) {

    public record Inputs(double requestsPerSecond, double concurrency, int waiting, int startingPods) {}

    /** The sentence without its opening "3 pods: ". */
    public String because() {
        return sentence.substring(sentence.indexOf(':') + 1).strip();
    }
}
