package dev.sluice.cli.view;

import dev.sluice.cli.api.Condition;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** The API's lists, a row for each item. No cell has a space but the last, so {@code awk} finds the columns. */
public final class Tables {
    private Tables() {}

    public static Table forServices(boolean namespaces) {
        return namespaces
                ? new Table("NAMESPACE", "NAME", "STATE", "TRAFFIC", "AGE", "URL")
                : new Table("NAME", "STATE", "TRAFFIC", "AGE", "URL");
    }

    public static void addService(Table table, Service service, boolean namespaces) {
        List<Object> cells = new ArrayList<>(List.of(
                service.name().name(),
                Words.state(service),
                Words.shares(service.traffic()),
                Words.age(service.json().at("/metadata/creationTimestamp")),
                service.url()));
        if (namespaces) {
            cells.add(0, service.name().namespace());
        }
        table.row(cells.toArray());
    }

    public static List<Line> revisions(Service service, List<JsonNode> revisions) {
        var table = new Table("REVISION", "READY", "TRAFFIC", "PODS", "AGE", "IMAGE", "NOTE");
        for (JsonNode revision : revisions) {
            String name = revision.at("/metadata/name").asString("");
            Condition ready = Condition.of(revision, "Ready");
            table.row(
                    name,
                    Line.of(ready.isTrue() ? Tone.GOOD : ready.isFalse() ? Tone.BAD : Tone.BUSY, ready.status()),
                    service.traffic().getOrDefault(name, 0) + "%",
                    revision.at("/status/actualReplicas").asString("?") + "/"
                            + revision.at("/status/desiredReplicas").asString("?"),
                    Words.age(revision.at("/metadata/creationTimestamp")),
                    revision.at("/spec/containers/0/image").asString(""),
                    ready.isTrue() ? override(revision) : ready.explanation());
        }
        return table.lines();
    }

    /** Empty if the revision has its own bounds. */
    public static String override(JsonNode revision) {
        List<String> bounds = new ArrayList<>();
        JsonNode override = revision.at("/status/scaleOverride");
        if (override.hasNonNull("minScale")) {
            bounds.add("min " + override.path("minScale").asInt());
        }
        if (override.hasNonNull("maxScale")) {
            int most = override.path("maxScale").asInt();
            bounds.add(most == 0 ? "no max" : "max " + most);
        }
        return bounds.isEmpty() ? "" : "scale overridden: " + String.join(", ", bounds);
    }

    public static List<Line> pods(List<JsonNode> pods) {
        var table = new Table("POD", "STATE", "IN-FLIGHT", "RESTARTS", "AGE", "FAULT");
        for (JsonNode pod : pods) {
            String state = pod.path("state").asString("");
            Tone tone = switch (state) {
                case "SERVING" -> Tone.GOOD;
                case "BROKEN", "UNREADY" -> Tone.BAD;
                case "PARKED" -> Tone.FAINT;
                default -> Tone.BUSY;
            };
            table.row(
                    pod.path("name").asString(""),
                    Line.of(tone, Words.constant(state)),
                    pod.path("inFlight").asInt(0),
                    pod.path("restarts").asInt(0),
                    Words.age(pod.path("createdAt")),
                    pod.at("/fault/message").asString(""));
        }
        return table.lines();
    }

    public static List<Line> events(List<JsonNode> events) {
        var table = new Table("AGE", "EVENT", "BY", "MESSAGE");
        for (JsonNode event : events) {
            table.row(
                    Words.age(event.path("time")),
                    Line.of(Words.toneOf(event), event.path("reason").asString("")),
                    event.path("actor").asString("-"),
                    event.path("message").asString(""));
        }
        return table.lines();
    }

    public static List<Line> rollouts(List<JsonNode> rollouts) {
        var table = new Table("ROLLOUT", "STATE", "AGE", "FROM", "TO", "MESSAGE");
        for (JsonNode json : rollouts) {
            var rollout = new Rollout(json);
            table.row(
                    rollout.number(),
                    Words.state(rollout),
                    Words.age(json.path("startedAt")),
                    Words.shares(rollout.from()),
                    Words.shares(rollout.intended()),
                    rollout.waitingFor());
        }
        return table.lines();
    }

    public static List<Line> decisions(List<JsonNode> decisions) {
        var table = new Table("AGE", "REVISION", "DECISION");
        for (JsonNode decision : decisions) {
            table.row(
                    Words.age(decision.path("at")),
                    decision.path("revision").asString(""),
                    decision.path("sentence").asString(""));
        }
        return table.lines();
    }
}
