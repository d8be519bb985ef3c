package dev.sluice.cli;

import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.Manifest;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.local.LocalSluice;
import dev.sluice.cli.local.Options;
import dev.sluice.cli.local.Ports;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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

    @Parameters(paramLabel = "FILE", description = "Knative Services, as YAML or JSON.")
    List<Path> files = new ArrayList<>();

    @Mixin
    Options options;

    @Spec
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Manifest> manifests = files.stream().map(Manifest::read).toList();
        try (LocalSluice sluice = LocalSluice.prepare(options, out()::println)) {
            Runtime.getRuntime().addShutdownHook(new Thread(sluice::close, "stop"));
            try {
                sluice.start();
                describe(sluice);
                deploy(manifests, sluice);
                out().println("\nSluice is ready. Ctrl-C stops it.");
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

    private void describe(LocalSluice sluice) {
        out().println();
        for (Ports.Activator activator : sluice.ports().activators()) {
            out().printf(
                            "Requests   %s (with cluster-local services: %s)%n",
                            Ports.url(activator.requests()), Ports.url(activator.internal()));
        }
        out().printf("Admin API  %s/api/v1%n", Ports.url(sluice.ports().admin()));
        out().printf("Token      %s%n", sluice.data().adminTokenFile());
        out().printf("Logs       %s%n", sluice.data().logs());
    }

    private void deploy(List<Manifest> manifests, LocalSluice sluice) throws IOException, InterruptedException {
        var api = new AdminApi(Ports.url(sluice.ports().admin()), sluice.data().adminToken());
        List<Service> applied = new ArrayList<>();
        for (Manifest manifest : manifests) {
            applied.addAll(api.apply(manifest));
        }
        for (Service service : applied) {
            report(awaitOutcome(api, service), sluice.ports().activators().get(0));
        }
    }

    /** Ends by the revision's progress deadline at the latest. */
    private Service awaitOutcome(AdminApi api, Service applied) throws IOException, InterruptedException {
        Instant quietUntil = Instant.now().plus(WORTH_EXPLAINING);
        String told = "";
        Service service = applied;
        while (service.readiness() == Service.Readiness.PENDING) {
            if (Instant.now().isAfter(quietUntil) && !service.explanation().equals(told)) {
                told = service.explanation();
                out().printf("Waiting for %s: %s%n", service.name(), told);
            }
            Thread.sleep(100);
            service = api.refresh(service);
        }
        return service;
    }

    private void report(Service service, Ports.Activator activator) {
        if (service.readiness() == Service.Readiness.FAILED) {
            out().printf("%n%s is not ready: %s%n", service.name(), service.explanation());
            return;
        }
        // Not every resolver knows *.localhost, so the command names the host in a header.
        int port = service.isClusterLocal() ? activator.internal() : activator.requests();
        out().printf("%n%s is ready at %s%n", service.name(), service.url());
        out().printf("  curl -H 'Host: %s' %s%n", service.url().getHost(), Ports.url(port));
    }

    private PrintWriter out() {
        return spec.commandLine().getOut();
    }
}
