package dev.sluice.rollout;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.capacity.ServiceCapacity;
import dev.sluice.contract.feed.Feed;
import dev.sluice.contract.feed.FeedFollower;
import dev.sluice.contract.link.Neighbour;
import dev.sluice.contract.plan.ServicePlan;
import io.github.resilience4j.circuitbreaker.CircuitBreaker;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import reactor.netty.resources.LoopResources;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The service on a real Postgres, with the test in the autoscaler's place on both feeds. */
final class Rig {
    static final String TOKEN = "service-token-for-tests";
    static final String SERVICES = "/api/v1/namespaces/default/services";

    private static Rig shared;

    final Map<String, ServicePlan> plans = new ConcurrentHashMap<>();
    final Set<String> tombstones = ConcurrentHashMap.newKeySet();
    final JdbcTemplate sql;

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Feed<ServiceCapacity> capacity = new Feed<>();
    private final EmbeddedPostgres postgres;
    private final DisposableServer autoscaler;
    private ConfigurableApplicationContext service;
    private FeedFollower<ServicePlan> follower;
    private URI url;

    record Answer(int status, String text, java.net.http.HttpHeaders headers) {
        JsonNode json() {
            return JsonMapper.shared().readTree(text);
        }

        String at(String pointer) {
            return json().at(pointer).asString("");
        }

        List<String> each(String list, String pointer) {
            return json().at(list)
                    .valueStream()
                    .map(item -> item.at(pointer).asString(""))
                    .toList();
        }

        /** As {@code False RevisionFailed}; empty if there is no such condition. */
        String condition(String type) {
            return json().at("/status/conditions")
                    .valueStream()
                    .filter(condition -> condition.get("type").asString().equals(type))
                    .map(condition -> (condition.get("status").asString() + " "
                                    + condition.path("reason").asString(""))
                            .strip())
                    .collect(joining());
        }
    }

    /** One for all tests, which keep apart by their services' names. */
    static synchronized Rig shared() {
        if (shared == null) {
            shared = new Rig();
        }
        return shared;
    }

    private Rig() {
        try {
            postgres = EmbeddedPostgres.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        sql = new JdbcTemplate(postgres.getPostgresDatabase());
        sql.execute("create database sluice");
        capacity.open();
        autoscaler = HttpServer.create()
                .host("127.0.0.1")
                // Not the shared loops, which end with the service that a test stops.
                .runOn(LoopResources.create("autoscaler", 1, true))
                .handle((request, response) -> response.sse()
                        .sendString(capacity.events().map(event -> event.format() + event.data() + "\n\n")))
                .bindNow();
        start();
        awaitHealth(200);
    }

    void start(String... settings) {
        List<String> arguments = new ArrayList<>(List.of(
                "--server.port=0",
                "--spring.datasource.url=" + postgres.getJdbcUrl("postgres", "sluice"),
                "--sluice.token.service=" + TOKEN,
                "--sluice.public-port=8080",
                "--sluice.url.autoscaler=http://127.0.0.1:" + autoscaler.port()));
        arguments.addAll(List.of(settings));
        service = SpringApplication.run(RolloutApplication.class, arguments.toArray(String[]::new));
        url = URI.create("http://127.0.0.1:" + service.getEnvironment().getProperty("local.server.port"));
        follow();
    }

    void stop() {
        follower.close();
        service.close();
    }

    /** Starts again from a snapshot, as a new autoscaler would. */
    void follow() {
        if (follower != null) {
            follower.close();
        }
        plans.clear();
        tombstones.clear();
        follower = new FeedFollower<>(
                new Neighbour(url, TOKEN, CircuitBreaker.ofDefaults("rollout")), ServicePlan.FEED, ServicePlan.class);
        follower.follow(Runnable::run, update -> {
            plans.putAll(update.changed());
            tombstones.removeAll(update.changed().keySet());
            plans.keySet().removeAll(update.deleted());
            tombstones.addAll(update.deleted());
        });
    }

    boolean inStep() {
        return follower.isInStep();
    }

    <T> T bean(String name, Class<T> type) {
        return service.getBean(name, type);
    }

    /** Each as {@code GET /api/v1/services}. */
    List<String> routes() {
        List<String> routes = new ArrayList<>();
        bean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .forEach(route -> route.getPatternsCondition()
                        .getPatterns()
                        .forEach(path -> route.getMethodsCondition()
                                .getMethods()
                                .forEach(method -> routes.add(method + " " + path))));
        return routes;
    }

    JdbcTemplate database() {
        return new JdbcTemplate(postgres.getDatabase("postgres", "sluice"));
    }

    /** Postgres ends the service's connections and refuses new ones, or takes them again. */
    void databaseUp(boolean up) {
        sql.execute("alter database sluice allow_connections " + up);
        if (!up) {
            sql.execute("select pg_terminate_backend(pid) from pg_stat_activity where datname = 'sluice'");
        }
    }

    void awaitHealth(int status) {
        soon(() -> assertThat(get("/actuator/health").status).isEqualTo(status));
    }

    static void soon(ThrowingRunnable assertion) {
        await().pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(30))
                .untilAsserted(assertion);
    }

    /** A service whose revisions differ by {@code version}, with {@code rest} added to its spec. */
    static String manifest(String name, String version, String rest) {
        return """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata:
                  name: %s
                spec:
                  template:
                    spec:
                      containers:
                        - image: example.com/app:%s
                  %s
                """.formatted(name, version, rest);
    }

    Answer put(String name, String body, String... headers) {
        return send("PUT", SERVICES + "/" + name, body, headers);
    }

    Answer service(String path) {
        return get(SERVICES + "/" + path);
    }

    Answer get(String path, String... headers) {
        return send("GET", path, "", headers);
    }

    Answer send(String method, String path, String body, String... headers) {
        var response = http.sendAsync(request(method, path, body, headers), HttpResponse.BodyHandlers.ofString())
                .join();
        return new Answer(response.statusCode(), response.body(), response.headers());
    }

    Stream<String> lines(String path, String... headers) {
        return http.sendAsync(request("GET", path, "", headers), HttpResponse.BodyHandlers.ofLines())
                .join()
                .body();
    }

    /** The service's plan, once it holds exactly these revisions. */
    ServicePlan plan(String name, String... revisions) {
        soon(() -> assertThat(Stream.ofNullable(plans.get("default/" + name))
                        .flatMap(plan -> plan.revisions().stream())
                        .map(revision -> revision.id().name()))
                .containsExactly(revisions));
        return plans.get("default/" + name);
    }

    /** Says that every revision of the plan has this many ready pods. */
    void report(ServicePlan plan, long routedVersion, int readyPods) {
        report(new ServiceCapacity(
                plan.service(),
                routedVersion,
                plan.revisions().stream()
                        .map(revision ->
                                new RevisionCapacity(revision.id(), readyPods, readyPods, true, Map.of(), null, null))
                        .toList(),
                Story.idle(Instant.now())));
    }

    void report(ServiceCapacity seen) {
        capacity.put(seen.service().toString(), seen);
    }

    /** Plays a healthy autoscaler until the service is ready. */
    void bringUp(String name) {
        soon(() -> {
            Optional.ofNullable(plans.get("default/" + name)).ifPresent(plan -> report(plan, plan.version(), 1));
            assertThat(service(name).condition("Ready")).isEqualTo("True");
        });
    }

    private HttpRequest request(String method, String path, String body, String... headers) {
        var request = HttpRequest.newBuilder(url.resolve(path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + TOKEN)
                // What curl sends unless it is told otherwise.
                .header("Content-Type", "application/x-www-form-urlencoded");
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return request.build();
    }
}
