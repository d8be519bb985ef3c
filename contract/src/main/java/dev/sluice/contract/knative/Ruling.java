package dev.sluice.contract.knative;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rollout service's answer to an order. A refusal is an answer too, so that it opens no circuit breaker.
 *
 * @param spec after a review, the spec with its defaults
 */
public record Ruling(@Nullable String refusal, Map<String, Object> spec) {
    public static final Ruling ACCEPTED = accepted(Map.of());

    public static Ruling accepted(Map<String, Object> spec) {
        return new Ruling(null, spec);
    }

    public static Ruling refused(String why) {
        return new Ruling(why, Map.of());
    }
}
