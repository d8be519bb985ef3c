package dev.sluice.cli.view;

import static java.util.Comparator.reverseOrder;

import dev.sluice.cli.api.Condition;
import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Table;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One screen that says where traffic goes, whether the canary is healthy, and why there are this many pods. */
public final class Overview {
    private static final int BAR = 10;

    private Overview() {}

    public static List<Line> of(Snapshot snapshot) {
        Service service = snapshot.service();
        List<Line> lines = new ArrayList<>();
        lines.add(heading(service));
        lines.addAll(complaints(service, snapshot.rollout()));
        lines.add(new Line());
        Map<String, JsonNode> decisions = decisions(snapshot);
        lines.addAll(revisions(snapshot, decisions).lines());
        lines.add(new Line());
        var reasons = new Table();
        decisions.forEach((revision, decision) -> {
            if (!decision.isMissingNode()) {
                reasons.row(
                        Line.of(Tone.FAINT, revision), decision.path("sentence").asString(""));
            }
        });
        lines.addAll(reasons.lines());
        lines.addAll(doubts(snapshot.scaling()));
        if (snapshot.rollout().isRunning()) {
            lines.add(new Line());
            lines.addAll(RolloutView.of(snapshot.rollout()));
        }
        return lines;
    }

    static Line heading(Service service) {
        return Line.of(Tone.STRONG, service.name() + "  ")
                .add(Words.state(service))
                .add("  " + service.url());
    }

    /** What is missing from the autoscaler's part, or may be old in it. */
    static List<Line> doubts(Snapshot.Part scaling) {
        if (!scaling.trouble().isEmpty()) {
            return List.of(unknown("Pods", scaling));
        }
        return scaling.caveat().isEmpty()
                ? List.of()
                : List.of(new Line().hang().add(Tone.WARY, scaling.caveat()));
    }

    public static Line unknown(String what, Snapshot.Part part) {
        return Line.of(Tone.WARY, what + " are unknown: ").hang().add(part.trouble());
    }

    /** What isn't so, unless the rollout will say it. */
    static List<Line> complaints(Service service, Rollout rollout) {
        return Condition.allOf(service.json()).stream()
                .filter(condition -> !condition.isTrue())
                .filter(condition -> !condition.type().equals("RoutesReady")
                        && !condition.type().equals("ConfigurationsReady"))
                .filter(condition ->
                        !rollout.isRunning() || !condition.message().equals(rollout.waitingFor()))
                .map(condition ->
                        new Line().hang().add(condition.isFalse() ? Tone.BAD : Tone.PLAIN, condition.explanation()))
                .toList();
    }

    /** For every revision that has traffic, is to get some, or may have pods. */
    private static Map<String, JsonNode> decisions(Snapshot snapshot) {
        Map<String, JsonNode> decisions = new TreeMap<>(reverseOrder());
        snapshot.service().traffic().keySet().forEach(revision -> decisions.put(revision, MissingNode.getInstance()));
        decisions.put(snapshot.service().latestRevision(), MissingNode.getInstance());
        snapshot.scaling()
                .items()
                .forEach(it -> decisions.put(it.path("revision").asString(""), it));
        return decisions;
    }

    private static Table revisions(Snapshot snapshot, Map<String, JsonNode> decisions) {
        var table = new Table("REVISION", "TRAFFIC", "PODS", "REQ/S", "WAITING", "ROLE");
        decisions.forEach((revision, decision) -> {
            JsonNode inputs = decision.path("inputs");
            int ready = inputs.path("readyPods").asInt(0);
            int wanted = decision.path("pods").asInt(0);
            int waiting = inputs.path("waiting").asInt(0);
            boolean known = !decision.isMissingNode();
            table.row(
                    revision,
                    share(snapshot, revision),
                    known ? Line.of(ready < wanted ? Tone.WARY : Tone.PLAIN, ready + "/" + wanted) : "-",
                    known ? Words.number(inputs.path("requestsPerSecond").asDouble(0)) : "-",
                    known ? Line.of(waiting > 0 ? Tone.WARY : Tone.PLAIN, Integer.toString(waiting)) : "-",
                    String.join(", ", roles(snapshot, revision)));
        });
        return table;
    }

    private static Line share(Snapshot snapshot, String revision) {
        Rollout rollout = snapshot.rollout();
        int percent = snapshot.service().traffic().getOrDefault(revision, 0);
        int filled = (percent * BAR + 99) / 100;
        boolean onTrial = rollout.isRunning() && revision.equals(rollout.canary());
        Line line = Line.of(onTrial ? Tone.BUSY : Tone.GOOD, "█".repeat(filled))
                .add(Tone.FAINT, "░".repeat(BAR - filled))
                .padTo(BAR + 4 - Integer.toString(percent).length())
                .add(percent + "%");
        int goal = rollout.intended().getOrDefault(revision, 0);
        boolean moving = rollout.isRunning() && !rollout.phase().equals("ROLLING_BACK") && goal != percent;
        return moving ? line.add(Tone.FAINT, " → " + goal + "%") : line;
    }

    private static List<String> roles(Snapshot snapshot, String revision) {
        Rollout rollout = snapshot.rollout();
        List<String> roles = new ArrayList<>();
        if (rollout.isRunning() && revision.equals(rollout.canary())) {
            roles.add("canary");
        } else if (rollout.isRunning() && revision.equals(rollout.stable())) {
            roles.add("stable");
        } else if (revision.equals(snapshot.service().latestRevision())) {
            roles.add("latest");
        }
        for (JsonNode target : snapshot.service().json().at("/status/traffic")) {
            if (target.has("tag") && target.path("revisionName").asString("").equals(revision)) {
                roles.add("tag " + target.path("tag").asString(""));
            }
        }
        return roles;
    }
}
