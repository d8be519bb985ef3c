package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;

/** A Sluice that {@code sluice up} runs. Ports outlast restarts, so they are read once. */
public final class Sluice implements Doors, AutoCloseable {
    private final Launcher launcher;
    private final Platform platform;
    private final List<Launcher.Child> activators;
    private final int adminPort;
    private final String token;

    public Sluice(Launcher launcher, Platform platform) {
        this.launcher = launcher.awaitReady();
        this.platform = platform;
        this.activators = launcher.children().stream()
                .filter(child -> child.name().startsWith("activator"))
                .toList();
        this.adminPort = launcher.child("gateway").ports().get("http");
        this.token = launcher.secret("token");
    }

    /** With default settings and three activators. */
    public static Sluice on(Platform platform) throws IOException {
        List<String> arguments = new ArrayList<>(platform.launcherArguments());
        arguments.add("--activators=3");
        return new Sluice(new Launcher(Launcher.newDirectory(platform.namespace()), arguments), platform);
    }

    @Override
    public String domain() {
        return "localhost";
    }

    @Override
    public int entrances() {
        return activators.size();
    }

    @Override
    public HttpRequest.Builder enter(int entrance, String path) {
        return Answer.request(activators.get(entrance).ports().get("requests"), path);
    }

    @Override
    public HttpRequest.Builder admin(String path) {
        return Answer.request(adminPort, path).header("Authorization", "Bearer " + token);
    }

    public List<Launcher.Child> activators() {
        return activators;
    }

    public Launcher launcher() {
        return launcher;
    }

    @Override
    public Platform platform() {
        return platform;
    }

    public static Answer health(Launcher.Child service) {
        return Answer.to(Answer.request(service.ports().get("http"), "/actuator/health"));
    }

    /** Waits until the launcher has replaced a child that was ended, and every service is healthy again. */
    public void awaitRestartOf(Launcher.Child ended) {
        await("a new " + ended.name()).until(() -> launcher.child(ended.name()).pid() != ended.pid());
        for (Launcher.Child service : services()) {
            await(service.name() + "'s health")
                    .untilAsserted(() -> health(service).ok());
        }
    }

    public List<Launcher.Child> services() {
        return launcher.children().stream()
                .filter(child -> child.ports().containsKey("http"))
                .toList();
    }

    public List<String> secrets() {
        return Launcher.SECRET_FILES.stream().map(launcher::secret).toList();
    }

    /** Also checks what no scenario may leave in a log. */
    @Override
    public void close() {
        try (platform) {
            List<Launcher.Child> children = launcher.children();
            List<String> secrets = secrets();
            launcher.close();
            for (Launcher.Child child : children) {
                assertThat(launcher.log(child).lines())
                        .filteredOn(line ->
                                line.contains("LEAK:") || secrets.stream().anyMatch(line::contains))
                        .as("leaked buffers and secrets in the log of " + child.name())
                        .isEmpty();
            }
        }
    }
}
