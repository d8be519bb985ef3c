package dev.sluice.e2e.knative;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Installed;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/** A user with kubectl and nothing else, in the tests' namespace. */
public record Kubectl(Installed sluice) {
    /** A Service that answers with {@code text}. Its first pod starts at once, and it is rolled out with no verdict. */
    static String service(String name, String text, String traffic) {
        return """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: %s
                  labels: {team: shop}
                  annotations: {sluice.dev/strategy: direct}
                spec:
                  template:
                    spec:
                      containers:
                        - image: dev.local/test-app:1
                          env: [{name: TEXT, value: %s}]
                  traffic: [%s]
                """.formatted(name, text, traffic).replace("traffic: []", "");
    }

    static String mapping(String host, String service) {
        return """
                apiVersion: serving.knative.dev/v1beta1
                kind: DomainMapping
                metadata: {name: %s}
                spec:
                  ref: {apiVersion: serving.knative.dev/v1, kind: Service, name: %s}
                """.formatted(host, service);
    }

    String namespace() {
        return sluice.platform().namespace();
    }

    /** The words of {@code line}, and then {@code more} as they are. */
    Command run(String line, String... more) {
        return fed("", line, more);
    }

    Command fed(String input, String line, String... more) {
        return Command.fed(
                input,
                Stream.of(new String[] {"kubectl", "-n", namespace()}, line.split(" "), more)
                        .flatMap(Stream::of)
                        .toArray(String[]::new));
    }

    Command apply(String yaml) {
        return fed(yaml, "apply -f -");
    }

    /** Applies one object, and waits until it is Ready. */
    JsonNode deploy(String yaml) {
        return ready(fed(yaml, "apply -f - -o name").ok());
    }

    JsonNode ready(String object) {
        Command waited = run("wait --for=condition=Ready --timeout=90s " + object);
        JsonNode now = get(object);
        assertThat(waited.status())
                .as("%s%s", waited.errors(), now.path("status"))
                .isZero();
        return now;
    }

    /** The {@code Ready} condition, once it is {@code False} for this reason. */
    JsonNode failing(String object, String reason) {
        return eventually(
                object + " with " + reason,
                () -> condition(get(object), "Ready"),
                ready -> ready.path("reason").asString("").equals(reason)
                        && ready.path("status").asString().equals("False"));
    }

    JsonNode get(String what) {
        return JsonMapper.shared().readTree(run("get -o json " + what).ok());
    }

    List<String> names(String what) {
        return run("get -o name " + what)
                .ok()
                .lines()
                .map(name -> name.replaceFirst(".*/", ""))
                .toList();
    }

    void awaitNames(String what, String... names) {
        eventually(what, () -> names(what), List.of(names)::equals);
    }

    /** For what only a controller writes. */
    void setStatus(String object, String status) {
        run("patch --subresource=status --type=merge " + object, "-p", "status: " + status)
                .ok();
    }

    HttpRequest.Builder request(String host) {
        return request(host, "/");
    }

    HttpRequest.Builder request(String host, String path) {
        return sluice.enter(0, path).header("Host", host + "." + namespace() + ".example.com");
    }

    Answer call(String host) {
        return Answer.to(request(host));
    }

    Answer callMapped(String host) {
        return Answer.to(sluice.enter(0, "/").header("Host", host));
    }

    Answer rest(String method, String path, String body) {
        return Answer.to(sluice.admin("/api/v1/namespaces/" + namespace() + "/services/" + path)
                .method(method, BodyPublishers.ofString(body)));
    }

    /** Each look starts a program, so they are a little apart. */
    static <T> T eventually(String what, Callable<T> look, Predicate<T> holds) {
        return await(what)
                .atMost(Duration.ofSeconds(90))
                .pollInterval(Duration.ofMillis(500))
                .until(look, holds);
    }

    static JsonNode condition(JsonNode object, String type) {
        return object.at("/status/conditions")
                .valueStream()
                .filter(condition -> condition.path("type").asString().equals(type))
                .findAny()
                .orElse(MissingNode.getInstance());
    }

    static String label(JsonNode object, String key) {
        return object.at("/metadata/labels").path("serving.knative.dev/" + key).asString("");
    }

    static String annotation(JsonNode object, String key) {
        return object.at("/metadata/annotations")
                .path("serving.knative.dev/" + key)
                .asString("");
    }

    /** As {@code 90% shop-00001 current}. */
    static List<String> traffic(JsonNode object) {
        return object.at("/status/traffic")
                .valueStream()
                .map(target -> (target.path("percent") + "% "
                                + target.path("revisionName").asString() + " "
                                + target.path("tag").asString(""))
                        .strip())
                .toList();
    }
}
