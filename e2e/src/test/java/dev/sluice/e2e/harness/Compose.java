package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;

import com.github.dockerjava.api.command.InspectContainerResponse;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.testcontainers.containers.ComposeContainer;

/** The checkout's {@code docker-compose.yml}, as a project of its own on free ports. */
public final class Compose implements Doors, AutoCloseable {
    private static final Path FILE = Launcher.CHECKOUT.resolve("docker-compose.yml");
    private static final String PROJECT = "com.docker.compose.project";

    private final Docker docker = new Docker();
    private final int port;
    private final int adminPort;
    private final Map<String, String> variables;
    private final ComposeContainer stack;
    private final String project;
    private final String token;

    public Compose() throws IOException {
        try (var first = new ServerSocket(0);
                var second = new ServerSocket(0)) {
            port = first.getLocalPort();
            adminPort = second.getLocalPort();
        }
        variables =
                Map.of("SLUICE_ADDRESS", "127.0.0.1", "SLUICE_PORT", "" + port, "SLUICE_ADMIN_PORT", "" + adminPort);
        stack = new ComposeContainer(FILE.toFile()).withEnv(variables).withPull(false);
        stack.start();
        project = stack.getContainerByServiceName("gateway")
                .orElseThrow()
                .getContainerInfo()
                .getConfig()
                .getLabels()
                .get(PROJECT);
        token = run("run", "--rm", "setup", "cat", "/secrets/gateway/sluice.token.admin");
        awaitDoors();
    }

    /** Runs {@code docker compose} with these arguments, and returns what it printed. */
    public String run(String... arguments) {
        List<String> command = new ArrayList<>(List.of("env"));
        variables.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(List.of("docker", "compose", "--project-name", project));
        return Command.run(command, arguments).ok();
    }

    public void awaitDoors() {
        await("the activator").until(() -> Answer.to(enter(0, "/")).status() == 404);
        await("the admin door")
                .untilAsserted(() ->
                        Answer.to(admin("/api/v1/namespaces/default/services")).ok());
    }

    public InspectContainerResponse container(String service) {
        String id = docker.labelled(Map.of(PROJECT, project, "com.docker.compose.service", service))
                .get(0)
                .getId();
        return docker.api.inspectContainerCmd(id).exec();
    }

    public String project() {
        return project;
    }

    @Override
    public Docker platform() {
        return docker;
    }

    @Override
    public String domain() {
        return "localhost";
    }

    @Override
    public HttpRequest.Builder admin(String path) {
        return Answer.request(adminPort, path).header("Authorization", "Bearer " + token);
    }

    @Override
    public int entrances() {
        return 1;
    }

    @Override
    public HttpRequest.Builder enter(int entrance, String path) {
        return Answer.request(port, path);
    }

    /** Keeps the logs under {@code target}, so that they outlive a failure. */
    @Override
    public void close() throws IOException {
        try (stack) {
            Files.writeString(Launcher.newDirectory("compose").resolve("all.log"), run("logs", "--no-color"));
        }
    }
}
