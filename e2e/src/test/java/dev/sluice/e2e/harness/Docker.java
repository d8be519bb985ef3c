package dev.sluice.e2e.harness;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.model.Container;
import java.net.InetAddress;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;

/** Pods are containers of the engine that Testcontainers finds. */
public final class Docker implements Platform {
    public static final String IMAGE = System.getProperty("sluice.test.image", "dev.local/test-app:1");

    public final DockerClient api = DockerClientFactory.instance().client();

    private final String namespace = "test-" + UUID.randomUUID().toString().substring(0, 8);

    @Override
    public List<String> launcherArguments() {
        return List.of("--runtime", "docker");
    }

    @Override
    public String namespace() {
        return namespace;
    }

    @Override
    public Map<String, Object> testApp() {
        return Map.of("image", IMAGE);
    }

    @Override
    public InetAddress thisMachine() {
        throw new UnsupportedOperationException("The pods' network is made with the first pod");
    }

    @Override
    public boolean stillRuns(Answer answer) {
        return !running(answer.pod()).isEmpty();
    }

    @Override
    public void delete(App app, String pod) {
        app.call("DELETE", "/pods/" + pod).ok();
    }

    @Override
    public void crash(Answer answer) {
        api.killContainerCmd(appOf(answer).getId()).exec();
    }

    /** The container that gave this answer. */
    public Container appOf(Answer answer) {
        return running(answer.pod()).stream()
                .filter(container -> container.getNames()[0].contains("_user-container_"))
                .findFirst()
                .orElseThrow();
    }

    /** All containers of this test's services, running or not. */
    public List<Container> containers() {
        return labelled(Map.of("sluice.dev/namespace", namespace));
    }

    public List<Container> labelled(Map<String, String> labels) {
        return api.listContainersCmd().withShowAll(true).withLabelFilter(labels).exec();
    }

    @Override
    public void close() {}

    private List<Container> running(String pod) {
        return labelled(Map.of("sluice.dev/namespace", namespace, "sluice.dev/pod", pod)).stream()
                .filter(container -> container.getState().equals("running"))
                .toList();
    }
}
