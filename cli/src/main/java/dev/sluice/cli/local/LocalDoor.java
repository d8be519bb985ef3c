package dev.sluice.cli.local;

import dev.sluice.cli.api.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** The admin door of the {@code sluice up} that runs on a data directory. */
public final class LocalDoor {
    private LocalDoor() {}

    /** Nothing unless that run's gateway is alive: after a crash, its port may be anyone's. */
    public static Optional<Endpoint> find(Path dataDirectory) throws IOException {
        Optional<Integer> port = new ProcessTable(dataDirectory.resolve(DataDirectory.PROCESS_TABLE), unsaid -> {})
                .running().stream()
                        .filter(child -> child.name().equals("gateway"))
                        .findFirst()
                        .map(gateway -> gateway.ports().get(Services.HTTP));
        if (port.isEmpty()) {
            return Optional.empty();
        }
        Path tokenFile = dataDirectory.resolve(DataDirectory.ADMIN_TOKEN);
        return Optional.of(
                new Endpoint(Ports.url(port.get()), Files.readString(tokenFile).strip(), tokenFile.toString(), null));
    }
}
