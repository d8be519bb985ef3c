package dev.sluice.gateway.cluster.docker;

import dev.sluice.gateway.cluster.kubelet.PodRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** One Sluice among those that share an engine. It touches only what carries its name as a label. */
record Instance(String name) {
    static final String POD_UID = "sluice.dev/pod-uid";

    private static final String LABEL = "sluice.dev/instance";

    Instance {
        if (!name.matches("[a-zA-Z0-9][a-zA-Z0-9_.-]*")) {
            throw new IllegalArgumentException(
                    "sluice.docker.instance must be a name such as 'shop', not '" + name + "'");
        }
    }

    /** A name that is drawn once, and kept with the records of the pods. */
    static Instance keptIn(Path directory) throws IOException {
        Path file = Files.createDirectories(directory).resolve("instance");
        if (!Files.exists(file) || Files.size(file) == 0) {
            Files.writeString(file, "sluice-" + UUID.randomUUID().toString().substring(0, 8));
        }
        return new Instance(Files.readString(file).strip());
    }

    Map<String, String> labels() {
        return Map.of(LABEL, name);
    }

    Map<String, String> labels(PodRecord.Identity pod) {
        return Map.of(
                LABEL,
                name,
                POD_UID,
                pod.uid(),
                "sluice.dev/namespace",
                pod.revision().namespace(),
                "sluice.dev/service",
                pod.revision().service().name(),
                "sluice.dev/pod",
                pod.name());
    }

    /** Selects all that it has made. */
    String selector() {
        return LABEL + "=" + name;
    }

    /** Selects its activators, where they are containers. */
    String activators() {
        return "sluice.dev/activator-of=" + name;
    }
}
