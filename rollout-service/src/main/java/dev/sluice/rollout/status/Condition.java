package dev.sluice.rollout.status;

import dev.sluice.contract.Decision;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One of Knative's conditions.
 *
 * @param severity set on those that only inform, and don't count toward {@code Ready}
 */
@Decision
public record Condition(
        String type,
        String status,
        @Nullable String reason,
        @Nullable String message,
        @Nullable String severity,
        @Nullable Instant lastTransitionTime) {

    public static final String READY = "Ready";

    public static Condition met(String type) {
        return new Condition(type, "True", null, null, null, null);
    }

    public static Condition unknown(String type, String reason, String message) {
        return new Condition(type, "Unknown", reason, message, null, null);
    }

    public static Condition unmet(String type, String reason, String message) {
        return new Condition(type, "False", reason, message, null, null);
    }

    /** {@code Ready}, which repeats the first part that failed, or else the first that is still open. */
    public static Condition readyOf(Condition... parts) {
        return Stream.concat(
                        Stream.of(parts).filter(Condition::failed),
                        Stream.of(parts).filter(part -> !part.holds()))
                .findFirst()
                .map(part -> new Condition(READY, part.status, part.reason, part.message, null, null))
                .orElse(met(READY));
    }

    /** Sorts by type, and dates each from when its status last changed. */
    public static List<Condition> stamped(List<Condition> conditions, List<Condition> before, Instant now) {
        return conditions.stream()
                .map(condition -> condition.since(find(before, condition.type)
                        .filter(old -> old.status.equals(condition.status))
                        .map(Condition::lastTransitionTime)
                        .orElse(now)))
                .sorted(Comparator.comparing(Condition::type))
                .toList();
    }

    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream()
                .filter(condition -> condition.type.equals(type))
                .findAny();
    }

    public boolean holds() {
        return status.equals("True");
    }

    public boolean failed() {
        return status.equals("False");
    }

    public Condition asInfo() {
        return new Condition(type, status, reason, message, "Info", lastTransitionTime);
    }

    public Condition asWarning() {
        return new Condition(type, status, reason, message, "Warning", lastTransitionTime);
    }

    private Condition since(Instant time) {
        return new Condition(type, status, reason, message, severity, time);
    }
}
