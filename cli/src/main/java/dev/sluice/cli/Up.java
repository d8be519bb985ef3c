package dev.sluice.cli;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Endpoint;
import dev.sluice.cli.api.Manifest;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.local.LocalSluice;
import dev.sluice.cli.local.Options;
import dev.sluice.cli.local.Ports;
import dev.sluice.cli.progress.Outcome;
import dev.sluice.cli.progress.Sighting;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code sluice up}. */
@Command(
        name = "up",
        sortOptions = false,
        description = "Runs Sluice and its PostgreSQL on this machine until Ctrl-C, and applies each FILE.")
@SuppressWarnings("NullAway.Init") // picocli sets the annotated fields.
final class Up implements Callable<Integer> {
    private static final Duration WORTH_EXPLAINING = Duration.ofSeconds(5);

    @Parameters(paramLabel = "FILE", description = "Knative Services as YAML or JSON, or folders of them.")
    List<Path> files = new ArrayList<>();

    @Mixin
    Options options;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Manifest> manifests = Manifest.readAll(files, false, Shell.of(spec).in());
        try (LocalSluice sluice = LocalSluice.prepare(options, out()::print)) {
            Runtime.getRuntime().addShutdownHook(new Thread(sluice::close, "stop"));
            try {
                sluice.start();
                var door = new Endpoint(
                        Ports.url(sluice.ports().admin()),
                        sluice.data().adminToken(),
                        sluice.data().adminTokenFile().toString(),
                        null);
                describe(sluice, door);
                deploy(
                        manifests,
                        new AdminApi(door),
                        sluice.ports().activators().get(0));
                out().print("\nSluice is ready. Ctrl-C stops it. In another terminal, try " + command("get") + ".");
                sluice.keepRunning();
            } catch (Failure | IOException e) {
                // What breaks because of Ctrl-C is no news.
                if (!sluice.isStopping()) {
                    throw e;
                }
            }
        }
        return 0;
    }

    private void describe(LocalSluice sluice, Endpoint door) {
        out().print("");
        for (Ports.Activator activator : sluice.ports().activators()) {
            out().print("Requests   %s (with cluster-local services: %s)"
                    .formatted(Ports.url(activator.requests()), Ports.url(activator.internal())));
        }
        // Output that goes to no screen is a log, and no place for a token.
        out().print("Dashboard  "
                + (out().isScreen()
                        ? door.signInLink()
                        : door.dashboard() + " (" + command("dashboard") + " prints a link that signs in)"));
        out().print("Admin API  " + door.url() + "/api/v1");
        out().print("Token      " + sluice.data().adminTokenFile());
        out().print("Logs       " + sluice.data().logs());
    }

    private void deploy(List<Manifest> manifests, AdminApi api, Ports.Activator activator) throws InterruptedException {
        List<Service> applied = new ArrayList<>();
        for (Manifest manifest : manifests) {
            applied.addAll(api.apply(manifest, "default", false));
        }
        for (Service service : applied) {
            report(service, awaitOutcome(api, service), activator);
        }
    }

    /** Ends by the revision's progress deadline at the latest. */
    private Outcome awaitOutcome(AdminApi api, Service applied) throws InterruptedException {
        Instant quietUntil = Instant.now().plus(WORTH_EXPLAINING);
        String told = "";
        while (true) {
            Sighting seen = Sighting.of(api, applied);
            Optional<Outcome> outcome = seen.outcome();
            if (outcome.isPresent()) {
                return outcome.get();
            }
            String explanation = seen.service().ready().explanation();
            if (Instant.now().isAfter(quietUntil) && !explanation.equals(told)) {
                told = explanation;
                out().print(Line.of("Waiting for " + applied.name() + ": " + told));
            }
            Thread.sleep(100);
        }
    }

    private void report(Service service, Outcome outcome, Ports.Activator activator) {
        out().print("");
        if (outcome.kind() != Outcome.Kind.READY && outcome.kind() != Outcome.Kind.UNDONE) {
            out().print(Line.of(service.name().name() + " is not ready: " + outcome.reason()));
            return;
        }
        // Not every resolver knows *.localhost, so the command names the host in a header.
        int port = service.isClusterLocal() ? activator.internal() : activator.requests();
        out().print((service.name().name() + " is ready at " + service.url() + " " + outcome.reason()).strip());
        out().print("  curl -H 'Host: %s' %s".formatted(service.url().getHost(), Ports.url(port)));
    }

    /** One that finds this Sluice. */
    private String command(String verb) {
        var dataDirectory = spec.commandLine().getParseResult().matchedOption("--data-dir");
        if (dataDirectory == null) {
            return "`sluice " + verb + "`";
        }
        String path = dataDirectory.stringValues().get(0);
        String word = path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
        return "`sluice " + verb + " --data-dir " + word + "`";
    }

    private Terminal out() {
        return Shell.of(spec).out();
    }
}
