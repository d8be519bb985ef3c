package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Manifest;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.progress.Outcome;
import dev.sluice.cli.progress.Waiter;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import dev.sluice.cli.view.Changes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code sluice apply}. */
@Command(name = "apply", description = "Creates or updates services. If any file is refused, none is applied.")
public final class Apply extends ApiCommand {
    @Mixin
    ManifestFiles files = new ManifestFiles();

    @Option(names = "--dry-run", description = "Check the files and show what would change. Change nothing.")
    boolean dryRun;

    @Option(names = "--wait", description = "Follow the rollout, and exit with its outcome.")
    boolean wait;

    @Mixin
    Patience patience = new Patience();

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api) throws InterruptedException {
        require(!files.paths.isEmpty(), "Name a file or a folder with -f, or standard input with -f -.");

        Patience.check(this, wait, dryRun);
        List<Service> services = new ArrayList<>();
        for (Map.Entry<Manifest, List<Service>> file : files.rehearse(api, this).entrySet()) {
            Map<ServiceName, Service> before = new HashMap<>();
            file.getValue().forEach(it -> api.find(it.name()).ifPresent(old -> before.put(old.name(), old)));
            for (Service after : dryRun ? file.getValue() : api.apply(file.getKey(), namespace(), false)) {
                report(before.get(after.name()), after);
                services.add(after);
            }
        }
        var result = wait
                ? new Waiter(api, output.words(), patience.hopingFor(Outcome.Kind.READY)).await(services)
                : new Waiter.Result(0, services);
        output.data(
                AdminApi.listOf(result.services().stream().map(Service::json).toList()));
        return result.exitCode();
    }

    private void report(@Nullable Service before, Service after) {
        List<Line> changes = before == null ? List.of() : Changes.between(before, after);
        boolean newRevision = before == null || !before.latestRevision().equals(after.latestRevision());
        boolean changed = before == null || !before.resourceVersion().equals(after.resourceVersion());
        Line line = Line.of(Tone.STRONG, after.name().toString())
                .add(before == null ? " created" : changed ? " updated" : " unchanged")
                .add(newRevision ? ", with revision " + after.latestRevision() : "")
                .add(Tone.FAINT, dryRun ? " (dry run)" : "");
        output.words().print(line);
        if (dryRun) {
            output.words().print(changes);
        }
    }
}
