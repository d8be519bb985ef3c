package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.CreateContainerCmd;
import com.github.dockerjava.api.command.InspectImageResponse;
import com.github.dockerjava.api.model.Capability;
import com.github.dockerjava.api.model.ContainerConfig;
import com.github.dockerjava.api.model.HealthCheck;
import com.github.dockerjava.api.model.HostConfig;
import com.github.dockerjava.api.model.LogConfig;
import dev.sluice.gateway.cluster.kubelet.ContainerSpec;
import dev.sluice.gateway.cluster.kubelet.Environment;
import dev.sluice.gateway.cluster.kubelet.PodRecord;
import io.fabric8.kubernetes.api.model.Quantity;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.JsonNode;

/** Says in Docker's words what a pod's spec says in Kubernetes'. {@link DockerSupport} has refused all else. */
final class Blueprint {
    private static final long CPU_PERIOD_MICROS = 100_000;
    private static final LogConfig BOUNDED_LOG =
            new LogConfig(LogConfig.LoggingType.JSON_FILE, Map.of("max-size", "4m", "max-file", "2"));

    private final PodRecord.Identity pod;
    private final JsonNode spec;
    private final String prefix;
    private final String network;
    private final Map<String, String> labels;
    private final Volumes volumes;

    Blueprint(PodRecord.Identity pod, Instance instance, String network) {
        this.pod = pod;
        this.spec = ContainerSpec.podSpec(pod.template());
        this.prefix = pod.name() + "_" + pod.uid().substring(0, 8);
        this.network = network;
        this.labels = instance.labels(pod);
        this.volumes = new Volumes(spec.path("volumes"), prefix, labels);
    }

    String pauseName() {
        return prefix + "_pause";
    }

    String nameOf(String container, int attempt) {
        return prefix + "_" + container + "_" + attempt;
    }

    CreateContainerCmd pause(DockerClient api) {
        return api.createContainerCmd(PauseImage.NAME)
                .withName(pauseName())
                .withLabels(labels)
                .withEntrypoint(PauseImage.PROGRAM)
                .withUser("65535:65535")
                .withStopSignal("SIGKILL")
                .withHostName(StringUtils.left(pod.name(), 63))
                .withHostConfig(HostConfig.newHostConfig()
                        .withNetworkMode(shares("hostNetwork") ? "host" : network)
                        .withIpcMode("shareable")
                        .withExtraHosts(hostAliases())
                        .withMounts(volumes.held())
                        .withReadonlyRootfs(true)
                        .withCapDrop(Capability.ALL)
                        .withLogConfig(new LogConfig(LogConfig.LoggingType.NONE)));
    }

    CreateContainerCmd container(
            DockerClient api,
            ContainerSpec container,
            Environment environment,
            int attempt,
            InspectImageResponse image) {
        String pause = "container:" + pauseName();
        HostConfig config = HostConfig.newHostConfig()
                .withNetworkMode(pause)
                .withIpcMode(shares("hostIPC") ? "host" : pause)
                .withPidMode(shares("hostPID") ? "host" : "")
                .withMounts(volumes.mountedBy(container.json()))
                .withLogConfig(BOUNDED_LOG);
        limit(config, container.json().path("resources"));
        var security = new SecurityContext(spec, container.json());
        security.applyTo(config);
        CreateContainerCmd command = api.createContainerCmd(container.text("image"))
                .withName(nameOf(container.name(), attempt))
                .withLabels(labelsOver(image))
                .withEnv(environment.variables().entrySet().stream()
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .toList())
                .withWorkingDir(container.text("workingDir"))
                .withUser(security.user(image))
                .withHealthcheck(new HealthCheck().withTest(List.of("NONE")))
                .withHostConfig(config);
        // Docker, like Kubernetes, drops the image's arguments along with its entry point.
        if (!container.words("command").isEmpty()) {
            command.withEntrypoint(environment.expand(container.words("command")));
        }
        if (!container.words("args").isEmpty()) {
            command.withCmd(environment.expand(container.words("args")));
        }
        return command;
    }

    static Optional<BigDecimal> quantity(JsonNode value) {
        return Optional.of(value.asString(""))
                .filter(text -> !text.isEmpty())
                .map(text -> new Quantity(text).getNumericalAmount())
                .filter(amount -> amount.signum() > 0);
    }

    /** As a kubelet does: a limit of CPU is a quota, a request is a weight, and there is no swap. */
    private static void limit(HostConfig config, JsonNode resources) {
        quantity(resources.at("/limits/memory"))
                .map(BigDecimal::longValue)
                .ifPresent(bytes -> config.withMemory(bytes).withMemorySwap(bytes));
        Optional<Double> mostCores = quantity(resources.at("/limits/cpu")).map(BigDecimal::doubleValue);
        mostCores.ifPresent(cores -> config.withCpuPeriod(CPU_PERIOD_MICROS)
                .withCpuQuota(Math.max(1000, Math.round(cores * CPU_PERIOD_MICROS))));
        quantity(resources.at("/requests/cpu"))
                .map(BigDecimal::doubleValue)
                .or(() -> mostCores)
                .ifPresent(cores -> config.withCpuShares((int) Math.max(2, Math.min(262_144, cores * 1024))));
    }

    /**
     * A container inherits its image's labels, and Compose, Sluice and many a proxy take orders from labels. One can't
     * be removed, only emptied.
     */
    private Map<String, String> labelsOver(InspectImageResponse image) {
        Map<String, String> all = new HashMap<>();
        Optional.ofNullable(image.getConfig())
                .map(ContainerConfig::getLabels)
                .ifPresent(inherited -> inherited.keySet().forEach(label -> all.put(label, "")));
        all.putAll(labels);
        return all;
    }

    private boolean shares(String hostNamespace) {
        return spec.path(hostNamespace).asBoolean(false);
    }

    private String[] hostAliases() {
        return spec.path("hostAliases")
                .valueStream()
                .flatMap(alias -> alias.path("hostnames")
                        .valueStream()
                        .map(name -> name.asString() + ":" + alias.path("ip").asString("")))
                .toArray(String[]::new);
    }
}
