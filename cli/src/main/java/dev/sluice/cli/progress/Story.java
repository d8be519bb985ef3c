package dev.sluice.cli.progress;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import dev.sluice.cli.terminal.Tone;
import dev.sluice.cli.view.Snapshot;
import dev.sluice.cli.view.Words;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** Tells one service's events since its last change, each once, however often they are read. */
public final class Story {
    private static final Set<String> BEGINNINGS = Set.of("Created", "Updated", "RolloutRetried", "RolloutUndone");

    private final AdminApi api;
    private final Terminal terminal;
    private long told = -1;
    private String uid = "";
    private String lastSaid = "";
    private String lastWait = "";

    public Story(AdminApi api, Terminal terminal) {
        this.api = api;
        this.terminal = terminal;
    }

    public boolean hasBegun() {
        return !uid.isEmpty();
    }

    public void goOn(Service service) {
        List<JsonNode> events =
                Snapshot.Part.of(() -> api.events(service.name())).items();
        if (events.isEmpty()) {
            return;
        }
        if (!service.uid().equals(uid)) {
            uid = service.uid();
            told = events.stream()
                    .filter(event -> BEGINNINGS.contains(event.path("reason").asString("")))
                    .mapToLong(event -> event.path("sequence").asLong() - 1)
                    .max()
                    .orElse(-1);
        }
        for (JsonNode event : events) {
            if (event.path("sequence").asLong() > told) {
                told = event.path("sequence").asLong();
                Instant time = Instant.parse(event.path("time").asString());
                say(service, time, Words.toneOf(event), event.path("message").asString(""));
            }
        }
    }

    /** For output that has no panel to show it in. */
    public void sayWhatItWaitsFor(Service service) {
        String wait = service.ready().explanation();
        if (!terminal.hasPanel() && !wait.isEmpty() && !wait.equals(lastWait) && !wait.equals(lastSaid)) {
            say(service, Instant.now(), Tone.FAINT, wait);
        }
        lastWait = wait;
    }

    private void say(Service service, Instant time, Tone tone, String message) {
        lastSaid = message;
        terminal.print(Line.of(Tone.FAINT, Words.clock(time) + "  " + service.name() + "  ")
                .hang()
                .add(tone, message));
    }
}
