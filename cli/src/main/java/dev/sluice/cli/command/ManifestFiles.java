package dev.sluice.cli.command;

import dev.sluice.cli.Failure;
import dev.sluice.cli.api.AdminApi;
import dev.sluice.cli.api.ApiFailure;
import dev.sluice.cli.api.Manifest;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.api.ServiceName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Option;

/** The manifests that a command is given. */
final class ManifestFiles {
    @Option(
            names = {"-f", "--filename"},
            paramLabel = "PATH",
            arity = "1..*",
            description = "Knative Services as YAML or JSON: files, folders, or - for standard input.")
    List<Path> paths = new ArrayList<>();

    @Option(
            names = {"-R", "--recursive"},
            description = "Look in folders within folders too.")
    boolean recursive;

    /** Has every file checked before any takes effect, and gives each one's services as they would be. */
    Map<Manifest, List<Service>> rehearse(AdminApi api, ApiCommand command) {
        Map<Manifest, List<Service>> rehearsed = new LinkedHashMap<>();
        Map<ServiceName, Manifest> origins = new HashMap<>();
        List<String> refusals = new ArrayList<>();
        String namespace = command.namespace();
        List<Manifest> manifests =
                Manifest.readAll(paths, recursive, command.shell().in());
        for (Manifest manifest : manifests) {
            try {
                List<Service> services = api.apply(manifest, namespace, true);
                rehearsed.put(manifest, services);
                for (Service service : services) {
                    // Whoever types `-n staging` must not change production.
                    if (command.namespace != null && !service.name().namespace().equals(namespace)) {
                        refusals.add(
                                "%s puts %s in the namespace %s, and -n says %s. Leave out -n, or the file's metadata.namespace."
                                        .formatted(
                                                manifest,
                                                service.name().name(),
                                                service.name().namespace(),
                                                namespace));
                    }
                    Manifest other = origins.putIfAbsent(service.name(), manifest);
                    if (other != null) {
                        refusals.add("%s is in both %s and %s. Name only one of them."
                                .formatted(service.name(), other, manifest));
                    }
                }
            } catch (ApiFailure notTheFile) {
                throw notTheFile;
            } catch (Failure refusal) {
                refusals.add(refusal.explanation());
            }
        }
        if (!refusals.isEmpty()) {
            throw new Failure(String.join("\n", refusals) + (manifests.size() > 1 ? "\nNothing was changed." : ""));
        }
        return rehearsed;
    }
}
