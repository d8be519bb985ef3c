package dev.sluice.cli.command;

import dev.sluice.cli.Failure;
import dev.sluice.cli.Shell;
import dev.sluice.cli.api.Endpoint;
import dev.sluice.cli.local.LocalDoor;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which Sluice a command talks to. A token is never an option, since others can see those in {@code ps}. */
final class Connection {
    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "That of a local `sluice up`, whatever SLUICE_URL says. Default: .sluice.")
    @Nullable
    Path dataDirectory;

    Endpoint endpoint(Shell shell) throws IOException {
        if (dataDirectory != null) {
            return local(dataDirectory);
        }
        String url = shell.variable("SLUICE_URL");
        String token = shell.variable("SLUICE_TOKEN");
        String caFile = shell.variable("SLUICE_CA_FILE");
        String named = shell.variable("SLUICE_DATA_DIR");
        Path directory = Path.of(named.isEmpty() ? ".sluice" : named);
        if (!token.isEmpty()) {
            URI door = url.isEmpty() ? local(directory).url() : Endpoint.parse(url);
            return new Endpoint(door, token, "SLUICE_TOKEN", caFile.isEmpty() ? null : Path.of(caFile));
        }
        if (url.isEmpty()) {
            return local(directory);
        }
        URI door = Endpoint.parse(url);
        // The local token opens its own door alone, and goes to the address that the gateway is known to hold.
        Optional<Endpoint> own = LocalDoor.find(directory)
                .filter(local -> local.url().equals(door) || local.dashboard().equals(door + "/"));
        return own.orElseThrow(() -> new Failure(
                "SLUICE_URL is set, so set SLUICE_TOKEN too. The token of a local Sluice is sent nowhere else."));
    }

    private static Endpoint local(Path directory) throws IOException {
        return LocalDoor.find(directory)
                .orElseThrow(() -> new Failure("no Sluice runs on " + directory.toAbsolutePath()
                        + ". Start one with `sluice up`, name its --data-dir, or set SLUICE_URL and SLUICE_TOKEN."));
    }
}
