package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.HostConfig;
import dev.sluice.gateway.cluster.kubelet.StartFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a container may do: its own security context, over its pod's. */
record SecurityContext(JsonNode pod, JsonNode container) {
    boolean isPrivileged() {
        return setting("privileged").asBoolean(false);
    }

    String seccomp() {
        return setting("seccompProfile").path("type").asString("RuntimeDefault");
    }

    /** @param change {@code add} or {@code drop} */
    List<String> capabilities(String change) {
        return setting("capabilities")
                .path(change)
                .valueStream()
                .map(name -> name.asString().toUpperCase(Locale.ROOT).replaceFirst("^CAP_", ""))
                .toList();
    }

    void applyTo(HostConfig config) {
        List<String> options = new ArrayList<>();
        if (!setting("allowPrivilegeEscalation").asBoolean(true)) {
            options.add("no-new-privileges");
        }
        if (seccomp().equals("Unconfined")) {
            options.add("seccomp=unconfined");
        }
        // With raw sockets a pod could pose as another on the bridge, and read its requests.
        Stream<String> dropped = Stream.concat(
                capabilities("drop").stream(),
                Stream.of("NET_RAW").filter(raw -> !capabilities("add").contains(raw)));
        config.withPrivileged(isPrivileged())
                .withReadonlyRootfs(setting("readOnlyRootFilesystem").asBoolean(false))
                .withSecurityOpts(options)
                .withCapAdd(known(capabilities("add").stream()))
                .withCapDrop(known(dropped))
                .withGroupAdd(Stream.concat(setting("supplementalGroups").valueStream(), Stream.of(setting("fsGroup")))
                        .map(group -> group.asString(""))
                        .filter(group -> !group.isEmpty())
                        .toList());
    }

    /** Docker's {@code user:group}, or empty for the image's. */
    String user(InspectImageResponse image) {
        String ofImage = Optional.ofNullable(image.getConfig())
                .map(ContainerConfig::getUser)
                .orElse("");
        String user = setting("runAsUser").asString(ofImage.split(":", -1)[0]);
        if (setting("runAsNonRoot").asBoolean(false) && !user.matches("0*[1-9]\\d*")) {
            throw new StartFailure(
                    container.path("name").asString(""),
                    "CreateContainerConfigError",
                    "it has runAsNonRoot, and its user '" + user + "' is not a number above 0. Set runAsUser.");
        }
        String group = setting("runAsGroup").asString("");
        if (!group.isEmpty()) {
            return (user.isEmpty() ? "0" : user) + ":" + group;
        }
        return setting("runAsUser").asString("");
    }

    private JsonNode setting(String field) {
        JsonNode own = container.path("securityContext");
        return own.hasNonNull(field)
                ? own.path(field)
                : pod.path("securityContext").path(field);
    }

    private static Capability[] known(Stream<String> names) {
        return names.distinct().map(Capability::valueOf).toArray(Capability[]::new);
    }
}
