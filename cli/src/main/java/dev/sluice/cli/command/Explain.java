package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.view.Explanation;
import dev.sluice.cli.view.Overview;
import dev.sluice.cli.view.Snapshot;
import dev.sluice.cli.view.Tables;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.ObjectNode;

/** {@code sluice explain}. */
@Command(name = "explain", description = "Says why a service has this many pods, and what its rollout waits for.")
public final class Explain extends ServiceCommand {
    @Option(names = "--history", paramLabel = "N", description = "How many past decisions to list. Default: 5.")
    int history = 5;

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api, Service service) {
        require(history >= 1 && history <= 1000, "--history must be from 1 to 1000.");
        Snapshot snapshot = Snapshot.of(api, service);
        var past = Snapshot.Part.of(() -> api.decisions(service.name(), history));
        ObjectNode data = snapshot.json();
        data.putArray("decisions").addAll(past.items());
        output.either(data, () -> {
            List<Line> lines = new ArrayList<>(Explanation.of(
                    snapshot,
                    AdminApi.items(api.revisions(service.name())),
                    Snapshot.Part.of(() -> api.pods(service.name())).items()));
            if (!past.items().isEmpty()) {
                lines.add(new Line());
                lines.addAll(Tables.decisions(past.items()));
            } else if (!past.trouble().isEmpty()) {
                lines.add(Overview.unknown("Past decisions", past));
            }
            return lines;
        });
        return 0;
    }
}
