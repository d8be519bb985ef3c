package dev.sluice.gateway.cluster;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.PodSetOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.json.JsonMapper;

/** A revision under construction, with the template that the rollout service would make for it. */
public final class App {
    private static final AtomicInteger count = new AtomicInteger();

    public final RevisionId revision;
    public final String pod;

    private final Map<String, Object> container = new HashMap<>();
    private final Map<String, Object> spec = new HashMap<>();
    private final List<Object> containers = new ArrayList<>(List.of(container));
    private final List<Object> env = new ArrayList<>();
    private boolean awaited;

    public App(String namespace, String image, List<String> command) {
        String service = "app" + count.incrementAndGet();
        revision = new RevisionId(
                new ServiceId(namespace, service),
                service + "-00001",
                UUID.randomUUID().toString());
        pod = revision.name() + "-deployment-a";
        container.putAll(Map.of("name", "user-container", "image", image, "command", command, "env", env));
        spec.put("containers", containers);
        env("K_REVISION", revision.name()).with("readinessProbe", "{'tcpSocket': {}}");
    }

    public App env(String name, String value) {
        env.add(Map.of("name", name, "value", value));
        return this;
    }

    /** Sets a field of the serving container to JSON in single quotes, or to a value that is not text. */
    public App with(String field, Object value) {
        container.put(field, json(value));
        return this;
    }

    public App script(String script) {
        return with("command", shell(script));
    }

    public App withPod(String field, Object value) {
        spec.put(field, json(value));
        return this;
    }

    public App beside(Map<String, Object> sideContainer) {
        containers.add(sideContainer);
        return this;
    }

    /** Another container from the same image. */
    public Map<String, Object> container(String name, String script) {
        return new HashMap<>(Map.of("name", name, "image", container.get("image"), "command", shell(script)));
    }

    public App awaited() {
        awaited = true;
        return this;
    }

    public PodSetOrder order() {
        return order(1, pod);
    }

    public PodSetOrder order(int replicas, String... start) {
        return order(replicas, List.of(start), null);
    }

    public PodSetOrder orderToPark() {
        return order(0, List.of(), pod);
    }

    private PodSetOrder order(int replicas, List<String> start, String park) {
        var template = new PodTemplate(Map.of("team", "shop"), Map.of(), spec, "user-container", 8080, Map.of());
        return new PodSetOrder(revision, template, Duration.ofMinutes(10), replicas, start, park, awaited, null);
    }

    private static List<String> shell(String script) {
        return List.of("/bin/sh", "-c", script);
    }

    private static Object json(Object value) {
        return value instanceof String text
                ? JsonMapper.shared().readValue(text.replace('\'', '"'), Object.class)
                : value;
    }
}
