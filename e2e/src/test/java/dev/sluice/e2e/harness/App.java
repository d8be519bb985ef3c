package dev.sluice.e2e.harness;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;
import tools.jackson.databind.node.ObjectNode;

/** A Knative Service that runs the test app: edit it, deploy it, send it requests. Closing deletes it. */
public final class App implements AutoCloseable {
    private static final JsonMapper JSON = JsonMapper.shared();

    private final Doors sluice;
    private final String name;
    private final ObjectNode manifest = JSON.createObjectNode();
    private final ObjectNode container;

    App(Doors sluice, String name) {
        this.sluice = sluice;
        this.name = name;
        manifest.put("apiVersion", "serving.knative.dev/v1").put("kind", "Service");
        manifest.withObject("/metadata").put("name", name);
        container = JSON.valueToTree(sluice.platform().testApp());
        manifest.withArray("/spec/template/spec/containers").add(container);
    }

    public App scaling(String key, Object value) {
        manifest.withObject("/spec/template/metadata/annotations")
                .put("autoscaling.knative.dev/" + key, value.toString());
        return this;
    }

    /** A {@code sluice.dev/} annotation of the Service. */
    public App rollout(String key, String value) {
        manifest.withObject("/metadata/annotations").put("sluice.dev/" + key, value);
        return this;
    }

    public App standby(int pods) {
        manifest.withObject("/spec/template/metadata/annotations").put("sluice.dev/standby", Integer.toString(pods));
        return this;
    }

    public App pods(int least, int most) {
        return scaling("min-scale", least).scaling("max-scale", most);
    }

    /** The shortest window there is. */
    public App sleepingSoon() {
        return scaling("window", "6s");
    }

    public App containerConcurrency(int limit) {
        return spec("containerConcurrency", limit);
    }

    /** A field of the template's spec. */
    public App spec(String field, Object value) {
        manifest.withObject("/spec/template/spec").set(field, JSON.valueToTree(value));
        return this;
    }

    public App progressDeadline(String duration) {
        manifest.withObject("/spec/template/metadata/annotations")
                .put("serving.knative.dev/progress-deadline", duration);
        return this;
    }

    public App label(String key, String value) {
        manifest.withObject("/metadata/labels").put(key, value);
        return this;
    }

    public App env(String variable, Object value) {
        container.withArray("/env").removeIf(old -> old.path("name").asString().equals(variable));
        container.withArray("/env").addObject().put("name", variable).put("value", value.toString());
        return this;
    }

    public App container(String field, Object value) {
        container.set(field, JSON.valueToTree(value));
        return this;
    }

    public App traffic(List<Map<String, Object>> targets) {
        manifest.withObject("/spec").set("traffic", JSON.valueToTree(targets));
        return this;
    }

    public String manifest() {
        return manifest.toString();
    }

    public Answer apply() {
        return Answer.to(
                admin("").header("Content-Type", "application/json").PUT(BodyPublishers.ofString(manifest.toString())));
    }

    /** Applies the manifest and waits until it is Ready. */
    public App deploy() {
        apply().ok();
        awaitReadyCondition("True");
        return this;
    }

    public JsonNode awaitReadyCondition(String status) {
        return await(name + " with Ready=" + status)
                .until(
                        this::readyCondition,
                        ready -> ready.path("status").asString("").equals(status));
    }

    /** A call to this service's REST resource, or to one below it. */
    public Answer call(String method, String below) {
        return Answer.to(admin(below).method(method, BodyPublishers.noBody()));
    }

    public Answer call(String method, String below, String body) {
        return Answer.to(admin(below).method(method, BodyPublishers.ofString(body)));
    }

    public JsonNode status() {
        return call("GET", "").ok().json().path("status");
    }

    public List<JsonNode> allPods() {
        return call("GET", "/pods").ok().json().path("items").valueStream().toList();
    }

    /** The names of the pods that take requests. */
    public List<String> servingPods() {
        return podsThatAre("serving");
    }

    public List<String> podsThatAre(String state) {
        return allPods().stream()
                .filter(pod -> pod.path("state").asString().equalsIgnoreCase(state))
                .map(pod -> pod.path("name").asString())
                .toList();
    }

    public App awaitAsleep() {
        await(name + " at zero").untilAsserted(() -> assertThat(allPods()).isEmpty());
        return this;
    }

    public String host() {
        return name + "." + sluice.platform().namespace() + "." + sluice.domain();
    }

    /** A request for this service, through the activator of that index. */
    public HttpRequest.Builder request(int activator, String path) {
        return sluice.enter(activator, path).header("Host", host());
    }

    public Answer get(String path) {
        return Answer.to(request(0, path));
    }

    public Answer getTagged(String tag) {
        return Answer.to(request(0, "/").setHeader("Host", tag + "-" + host()));
    }

    /** The bodies of so many requests, sent through all activators. */
    public List<String> sample(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> Answer.to(request(i % sluice.entrances(), "/")))
                .map(answer -> answer.ok().text())
                .toList();
    }

    @Override
    public void close() {
        call("DELETE", "");
    }

    private JsonNode readyCondition() {
        JsonNode service = call("GET", "").ok().json();
        boolean current = service.at("/status/observedGeneration").equals(service.at("/metadata/generation"));
        return service.at("/status/conditions")
                .valueStream()
                .filter(condition ->
                        current && condition.path("type").asString().equals("Ready"))
                .findFirst()
                .orElse(MissingNode.getInstance());
    }

    private HttpRequest.Builder admin(String below) {
        return sluice.admin("/api/v1/namespaces/" + sluice.platform().namespace() + "/services/" + name + below);
    }
}
