package dev.sluice.cli.command;

import dev.sluice.cli.Failure;
import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import dev.sluice.cli.view.Advice;
import dev.sluice.cli.view.Tables;
import dev.sluice.cli.view.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** {@code sluice scale}. */
@Command(name = "scale", description = "Overrides a revision's least and most pods, with no new revision.")
public final class Scale extends ServiceCommand {
    @Option(names = "--min", paramLabel = "PODS", description = "The least.")
    @Nullable
    Integer least;

    @Option(names = "--max", paramLabel = "PODS", description = "The most. 0 is no limit.")
    @Nullable
    Integer most;

    @Option(names = "--reset", description = "Lift the override. By default, that of every revision.")
    boolean reset;

    @Option(names = "--revision", paramLabel = "NAME", description = "Default: the one that has the traffic.")
    @Nullable
    String revision;

    @Option(names = "--dry-run", description = "Check it. Change nothing.")
    boolean dryRun;

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api, Service service) {
        require(reset != (least != null || most != null), "Give --min, --max or both, or else --reset.");
        List<JsonNode> scaled = new ArrayList<>();
        for (JsonNode chosen : choose(api, service)) {
            JsonNode after = api.scale(service.name(), nameOf(chosen), bounds(chosen), dryRun);
            scaled.add(after);
            output.words()
                    .print(Line.of(Tone.STRONG, nameOf(after))
                            .add(reset ? " has its own bounds again" : " has its " + Tables.override(after))
                            .add(Tone.FAINT, dryRun ? " (dry run)" : ""));
        }
        if (scaled.isEmpty()) {
            output.words().print(service.name() + " has no override.");
        } else if (!reset && !dryRun) {
            output.words()
                    .print(Advice.line(
                            "The next revision won't inherit it. To lift it",
                            "scale " + service.name().asArguments() + " --reset"));
        }
        output.data(AdminApi.listOf(scaled));
        return 0;
    }

    private List<JsonNode> choose(AdminApi api, Service service) {
        if (reset && revision == null) {
            return AdminApi.items(api.revisions(service.name())).stream()
                    .filter(each -> !Tables.override(each).isEmpty())
                    .toList();
        }
        return List.of(api.revision(service.name(), revision != null ? revision : withTheTraffic(service)));
    }

    private static String withTheTraffic(Service service) {
        Set<String> routed = service.traffic().keySet();
        if (routed.size() > 1) {
            throw new Failure("traffic is split (" + Words.shares(service.traffic()) + "). Choose with --revision.");
        }
        return routed.stream().findFirst().orElse(service.latestRevision());
    }

    /** A bound that isn't named stays as an earlier override set it. */
    private JsonNode bounds(JsonNode chosen) {
        ObjectNode bounds = JsonNodeFactory.instance.objectNode();
        if (!reset) {
            chosen.at("/status/scaleOverride").forEachEntry(bounds::set);
        }
        if (least != null) {
            bounds.put("minScale", least);
        }
        if (most != null) {
            bounds.put("maxScale", most);
        }
        return bounds;
    }

    private static String nameOf(JsonNode revision) {
        return revision.at("/metadata/name").asString("");
    }
}
