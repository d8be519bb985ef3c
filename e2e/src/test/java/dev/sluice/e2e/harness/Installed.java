package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** The Helm release that {@code e2e/install} makes on the test cluster, reached at its Services' addresses. */
public final class Installed implements Doors, AutoCloseable {
    public static final String NAMESPACE = "sluice-system";
    public static final List<String> SERVICES = List.of("activator", "autoscaler", "rollout", "gateway");

    private static final String COMPONENT = "app.kubernetes.io/component";

    private final KubernetesClient client;
    private final Kubernetes platform;
    private final Path logs = Launcher.newDirectory("installed");
    private final List<String> secrets = new ArrayList<>();

    // Read at each install, so that calls go on while the API server is away.
    private volatile String activator;
    private volatile String gateway;
    private volatile String token;

    /** Makes a namespace for services. Nothing is installed until {@link #install}. */
    public Installed() throws IOException {
        assumeTrue(isOnTestCluster(), "KUBECONFIG is not the test cluster's");
        client = new KubernetesClientBuilder().build();
        platform = new Kubernetes();
    }

    /** Closing removes a release with its data, which must never meet a cluster that someone uses. */
    public static boolean isOnTestCluster() {
        String inUse = System.getenv("KUBECONFIG");
        return inUse != null
                && inUse.equals(
                        testCluster("run", "printenv", "KUBECONFIG").output().strip());
    }

    /** Installs or upgrades, and waits for it. An upgrade forgets the arguments of the call before. */
    public Installed install(String... helmArguments) {
        Command.run(List.of(Launcher.CHECKOUT.resolve("e2e/install").toString()), helmArguments)
                .ok();
        activator = address("sluice-activator");
        gateway = address("sluice-gateway");
        token = token("admin");
        List.of("admin", "service", "activator", "metrics").forEach(role -> secrets.add(token(role)));
        return this;
    }

    public void uninstall() {
        checkLogs();
        helm("uninstall", "sluice", "--ignore-not-found").ok();
        await("the end of Sluice's pods")
                .until(() -> SERVICES.stream().allMatch(name -> pods(name).isEmpty())
                        && pods("postgres").isEmpty());
    }

    @Override
    public Kubernetes platform() {
        return platform;
    }

    @Override
    public String domain() {
        return "example.com";
    }

    @Override
    public HttpRequest.Builder admin(String path) {
        return HttpRequest.newBuilder(URI.create("http://" + gateway + path))
                .header("Authorization", "Bearer " + token);
    }

    /** The Service spreads connections over the activators. */
    @Override
    public int entrances() {
        return 1;
    }

    @Override
    public HttpRequest.Builder enter(int entrance, String path) {
        return HttpRequest.newBuilder(URI.create("http://" + activator + path));
    }

    public KubernetesClient client() {
        return client;
    }

    /** The pods of one of {@link #SERVICES} or of {@code postgres}, with those that are stopping. */
    public List<Pod> pods(String component) {
        return client.pods()
                .inNamespace(NAMESPACE)
                .withLabel(COMPONENT, component)
                .list()
                .getItems();
    }

    /** What Prometheus would read from this pod. */
    public String metrics(Pod pod) {
        int port = pod.getSpec().getContainers().get(0).getPorts().stream()
                .filter(candidate -> candidate.getName().equals("management"))
                .findFirst()
                .orElseThrow()
                .getContainerPort();
        URI uri = URI.create("http://" + pod.getStatus().getPodIP() + ":" + port + "/actuator/prometheus");
        return Answer.to(HttpRequest.newBuilder(uri).header("Authorization", "Bearer " + token("metrics")))
                .ok()
                .text();
    }

    public String token(String role) {
        var secret = client.secrets()
                .inNamespace(NAMESPACE)
                .withName("sluice-tokens")
                .require();
        return new String(Base64.getDecoder().decode(secret.getData().get(role)), UTF_8);
    }

    public String address(String service) {
        return client.services()
                .inNamespace(NAMESPACE)
                .withName(service)
                .require()
                .getSpec()
                .getClusterIP();
    }

    public static Command helm(String... arguments) {
        return Command.run(List.of("helm", "--namespace", NAMESPACE), arguments);
    }

    public static Command kubectl(String... arguments) {
        return Command.run(List.of("kubectl", "--namespace", NAMESPACE), arguments);
    }

    /** The directory behind the bundled Postgres's volume. */
    public static Path postgresVolume() {
        return Path.of(testCluster("volume", "postgres").ok());
    }

    /** Leaves the cluster as it was found, without the data that an uninstall keeps. */
    @Override
    public void close() {
        try (client;
                platform) {
            uninstall();
            kubectl("delete", "secrets,leases,persistentvolumeclaims,pods", "--all")
                    .ok();
            kubectl("delete", "persistentvolume", "sluice-postgres", "--ignore-not-found")
                    .ok();
            Command.run("rm", "-r", postgresVolume().toString()).ok();
        }
    }

    private static Command testCluster(String... arguments) {
        return Command.run(
                List.of(Launcher.CHECKOUT.resolve("e2e/cluster/test-cluster").toString()), arguments);
    }

    /** Also keeps them under {@code target}, so that they outlive a failure. */
    private void checkLogs() {
        for (Pod pod : SERVICES.stream().flatMap(name -> pods(name).stream()).toList()) {
            String name = pod.getMetadata().getName();
            String log = kubectl("logs", name).output();
            try {
                Files.writeString(logs.resolve(name + ".log"), log);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            assertThat(secrets).as("secrets in the log of " + name).noneMatch(log::contains);
        }
    }
}
