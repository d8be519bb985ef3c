package dev.sluice.cli.view;

import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** Why a service has this many pods, and what its rollout waits for. */
public final class Explanation {
    private Explanation() {}

    public static List<Line> of(Snapshot snapshot, List<JsonNode> revisions, List<JsonNode> pods) {
        List<Line> lines = new ArrayList<>(List.of(Overview.heading(snapshot.service())));
        lines.addAll(Overview.complaints(snapshot.service(), snapshot.rollout()));
        lines.addAll(Overview.doubts(snapshot.scaling()));
        for (JsonNode decision : snapshot.scaling().items()) {
            String revision = decision.path("revision").asString("");
            Table table = decision(revision, decision);
            revisions.stream()
                    .filter(each -> each.at("/metadata/name").asString("").equals(revision))
                    .map(Tables::override)
                    .filter(words -> !words.isEmpty())
                    .forEach(words -> table.row(label("Bounds"), Line.of(Tone.WARY, words)));
            pods.stream()
                    .filter(pod -> pod.path("revision").asString("").equals(revision) && pod.hasNonNull("fault"))
                    .map(pod -> pod.at("/fault/message").asString(""))
                    .distinct()
                    .forEach(fault -> table.row(label("Fault"), Line.of(Tone.BAD, fault)));
            lines.add(new Line());
            lines.addAll(table.lines());
        }
        if (snapshot.rollout().exists()) {
            lines.add(new Line());
            lines.addAll(RolloutView.of(snapshot.rollout()));
        }
        lines.addAll(Advice.on(snapshot.service(), snapshot.rollout()));
        return lines;
    }

    private static Table decision(String revision, JsonNode decision) {
        JsonNode in = decision.path("inputs");
        Table table = new Table()
                .row(Line.of(Tone.STRONG, revision), decision.path("sentence").asString(""));
        if (in.path("podConcurrency").asDouble(0) == 0) {
            // Nothing routes to it, so nothing was measured.
            return table;
        }
        return table.row(
                        label("Load"),
                        number(in, "requestsPerSecond", 1) + " requests a second, " + number(in, "concurrency", 1)
                                + " in flight, " + number(in, "waiting", 1) + " waiting")
                .row(
                        label("Pods"),
                        number(in, "readyPods", 1) + " ready, " + number(in, "startingPods", 1) + " starting")
                .row(
                        label("Each pod"),
                        "is taken to be full at " + number(in, "podConcurrency", 1) + " in flight, to answer in "
                                + number(in, "serviceSeconds", 1000) + " ms and to start in "
                                + number(in, "startSeconds", 1) + " s");
    }

    private static String number(JsonNode inputs, String field, int factor) {
        return Words.number(inputs.path(field).asDouble(0) * factor);
    }

    private static Line label(String text) {
        return Line.of(Tone.FAINT, "  " + text);
    }
}
