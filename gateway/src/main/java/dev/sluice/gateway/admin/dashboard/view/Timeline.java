package dev.sluice.gateway.admin.dashboard.view;

import static java.util.Objects.requireNonNull;

import dev.sluice.gateway.admin.dashboard.api.Decision;
import dev.sluice.gateway.admin.dashboard.api.Event;
import dev.sluice.gateway.admin.dashboard.api.Rollout;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A service's events and the autoscaler's decisions as one story, newest first, beside its rollouts. */
public record Timeline(ServiceView service, List<Entry> entries, List<Rollout> rollouts) {

    public record Entry(
            Instant at,
            Badge kind,
            String message,
            @Nullable String actor) {}

    public static Timeline of(
            ServiceView service, List<Event> events, List<Decision> decisions, List<Rollout> rollouts) {
        List<Entry> entries = new ArrayList<>();
        events.forEach(event -> entries.add(
                0,
                new Entry(
                        event.time(),
                        new Badge(Words.phrase(event.reason()), tone(event)),
                        event.message(),
                        event.actor())));
        decisions.forEach(decision -> entries.add(new Entry(
                requireNonNull(decision.at()),
                new Badge("Scaling", Badge.Tone.QUIET),
                decision.revision() + ", " + decision.sentence(),
                null)));
        entries.sort(Comparator.comparing(Entry::at).reversed());
        return new Timeline(service, entries, rollouts);
    }

    private static Badge.Tone tone(Event event) {
        return switch (event.reason()) {
            case "RevisionReady", "RolloutSucceeded", "RolloutStepPassed" -> Badge.Tone.GOOD;
            case "RolloutPaused", "RolloutRolledBack", "RolloutUndone" -> Badge.Tone.WARN;
            default -> event.type().equals("Warning") ? Badge.Tone.BAD : Badge.Tone.BUSY;
        };
    }
}
