package dev.sluice.cli.command;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code sluice delete}. */
@Command(name = "delete", description = "Deletes services with their revisions. Their pods drain, and then stop.")
public final class Delete extends ApiCommand {
    @Parameters(paramLabel = "SERVICE", description = "Their names.")
    List<String> names = new ArrayList<>();

    @Mixin
    ManifestFiles files = new ManifestFiles();

    @Option(names = "--ignore-not-found", description = "A service that doesn't exist is no error.")
    boolean lenient;

    @Option(names = "--dry-run", description = "Say what would be deleted. Change nothing.")
    boolean dryRun;

    @Mixin
    Output output = new Output();

    @Override
    int run(AdminApi api) {
        require(names.isEmpty() != files.paths.isEmpty(), "Name the services, or their files with -f.");
        Stream<ServiceName> asked = names.isEmpty()
                ? files.rehearse(api, this).values().stream()
                        .flatMap(List::stream)
                        .map(Service::name)
                : names.stream().map(this::named);
        // All are found first, so that a misspelt name deletes nothing.
        List<Service> doomed = asked.distinct()
                .flatMap(name -> lenient ? api.find(name).stream() : Stream.of(api.service(name)))
                .toList();
        for (Service service : doomed) {
            api.delete(service.name(), dryRun);
            output.words()
                    .print(Line.of(Tone.STRONG, service.name().toString())
                            .add(" deleted")
                            .add(Tone.FAINT, dryRun ? " (dry run)" : ""));
        }
        output.data(AdminApi.listOf(doomed.stream().map(Service::json).toList()));
        return 0;
    }
}
