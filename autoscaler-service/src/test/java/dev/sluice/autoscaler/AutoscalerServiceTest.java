package dev.sluice.autoscaler;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.sluice.autoscaler.store.DecisionLog;
import dev.sluice.autoscaler.store.History;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.access.Grant;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.LatencyBuckets;
import dev.sluice.contract.load.Outcomes;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.plan.RequestRules;
import dev.sluice.contract.plan.RevisionPlan;
import dev.sluice.contract.plan.Scaling;
import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.route.Route;
import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.reactive.result.method.annotation.RequestMappingHandlerMapping;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The whole service, on real Postgres. What it decides is the simulator's to test; this is about what it keeps. */
class AutoscalerServiceTest {
    static final String METRICS_TOKEN = "metrics-token-for-tests";
    static final HttpClient http = HttpClient.newHttpClient();

    static EmbeddedPostgres postgres;
    static JdbcTemplate owner;
    static PlayedNeighbours neighbours;
    static ConfigurableApplicationContext autoscaler;
    static URI url;

    @BeforeAll
    static void start() throws IOException {
        postgres = EmbeddedPostgres.start();
        owner = new JdbcTemplate(postgres.getPostgresDatabase());
        owner.execute("create role sluice login superuser");
        try (var free = new ServerSocket(0)) {
            url = URI.create("http://127.0.0.1:" + free.getLocalPort());
        }
        neighbours = new PlayedNeighbours(url);
        startAutoscaler();
    }

    @AfterAll
    static void stop() throws IOException {
        autoscaler.close();
        neighbours.close();
        postgres.close();
    }

    @Test
    void aRestartResumesTheDelayAndKeepsTheDecisions() {
        RevisionId revision = plan("delayed", 3, 0);
        eventually().until(() -> pods(revision).size() == 3);
        eventually().until(() -> sentence("delayed").contains("3 were asked for"));
        Set<String> before = pods(revision);

        autoscaler.close();
        startAutoscaler();

        eventually().until(() -> sentence("delayed").endsWith("scale-down-delay is 10m"));
        assertThat(pods(revision)).isEqualTo(before);
        JsonNode decisions = get("delayed/scaling/decisions").get("items");
        assertThat(decisions.get(decisions.size() - 1).get("sentence").asString())
                .isEqualTo("3 pods: a new revision starts with its initial-scale");
        assertThat(get("delayed/pods").findValuesAsString("state")).containsExactly("SERVING", "SERVING", "SERVING");
    }

    @Test
    void theHistoryHasRatesErrorsAndLatencyAtEveryResolution() {
        RevisionId revision = plan("busy", 1, 0);
        var latencies = new ArrayList<>(Collections.nCopies(LatencyBuckets.indexOf(20_000), 0L));
        latencies.add(10L);
        neighbours.loads.set(List.of(new RevisionLoad(
                revision, 10, 10, 200_000, 200_000, 1, latencies, 0, 0, Map.of(), List.of(), Outcomes.NONE)));
        try {
            for (String range : List.of("15m", "1d", "7d")) {
                eventually().untilAsserted(() -> {
                    JsonNode points = get("busy/scaling/history?range=" + range).at("/revisions/busy-00001");
                    assertThat(points).isNotEmpty();
                    JsonNode point = points.get(points.size() - 1);
                    assertThat(point.get("requestsPerSecond").asDouble())
                            .isPositive()
                            .isCloseTo(10 * point.get("errorsPerSecond").asDouble(), within(1e-6));
                    assertThat(point.get("p50Millis").asDouble()).isBetween(16.0, 25.0);
                    assertThat(point.get("readyPods").asInt()).isEqualTo(1);
                });
            }
            JsonNode activity = get("busy/scaling/activity").at("/items/0");
            assertThat(activity.at("/recent/requests").asLong())
                    .isPositive()
                    .isEqualTo(10 * activity.at("/recent/errors").asLong());
            assertThat(activity.at("/recent/p99Millis").asDouble()).isBetween(16.0, 25.0);
        } finally {
            neighbours.loads.set(List.of());
        }
        assertThat(send("GET", "busy/scaling/history?range=8d").body()).contains("at most 7d");
        assertThat(send("GET", "nothing/scaling").statusCode()).isEqualTo(404);
    }

    @Test
    void aDatabaseThatComesBackEmptyIsGivenTheWindowsAgain() {
        RevisionId revision = plan("refilled", 1, 1);
        eventually().until(() -> pods(revision).size() == 1);
        owner.execute("drop schema autoscaler cascade");

        eventually()
                .ignoreExceptions()
                .until(() -> owner.queryForList("select name from autoscaler.revisions", String.class)
                        .contains(revision.name()));
    }

    @Test
    void scalingGoesOnWithoutPostgresAndNothingIsLost() {
        owner.execute("alter role sluice nologin");
        try {
            owner.execute("select pg_terminate_backend(pid) from pg_stat_activity where usename = 'sluice'");
            RevisionId revision = plan("offline", 1, 2);
            eventually().until(() -> pods(revision).size() == 2);
            assertThat(send("GET", "offline/scaling/decisions").statusCode()).isEqualTo(503);
        } finally {
            owner.execute("alter role sluice login");
        }
        eventually().until(() -> get("offline/scaling/decisions").toString().contains("min-scale is 2"));
    }

    @Test
    void onlyATombstoneRemovesAServiceAndItTakesTheRecordsWithIt() {
        RevisionId revision = plan("doomed", 1, 1);
        eventually().until(() -> pods(revision).size() == 1 && rows("decisions", "doomed") > 0);
        String first = pods(revision).iterator().next();

        assertThat(send("DELETE", "doomed/pods/" + first).statusCode()).isEqualTo(202);
        eventually().until(() -> pods(revision).size() == 1 && !pods(revision).contains(first));

        neighbours.plans.delete("default/doomed");
        eventually().until(() -> pods(revision).isEmpty() && !neighbours.routes.containsKey("default/doomed"));
        eventually()
                .until(() ->
                        rows("decisions", "doomed") + rows("revisions", "doomed") + rows("history", "doomed") == 0);
    }

    @Test
    void aStepThatHasJustBegunIsNoDipAndIdlePodsAreKnownFromBeforeTheRange() {
        Instant step = Instant.now().truncatedTo(ChronoUnit.HOURS);
        owner.update("""
                insert into autoscaler.history
                values ('default', 'steady', 900, ?::timestamptz, 'r', 200, 0, '{}', 0, 0, 2, 2),
                       ('default', 'steady', 900, ?::timestamptz - interval '3 days', 'r', 0, 0, '{}', 0, 0, 3, 3)
                """, step.toString(), step.toString());

        History.Series series = autoscaler
                .getBean(History.class)
                .read(new ServiceId("default", "steady"), Duration.ofDays(2), step.plusSeconds(25));
        assertThat(series.revisions().get("r"))
                .extracting(History.Point::requestsPerSecond)
                .containsExactly(10.0);
        assertThat(series.before()).containsExactly(Map.entry("r", new History.Pods(3, 3)));
    }

    @Test
    void oldAndSurplusRecordsArePruned() {
        owner.execute("""
                insert into autoscaler.decisions (namespace, service, revision, at, pods, reason, sentence, inputs)
                select 'default', service, 'r', now() - age, 1, 'LOAD', '', '{}'
                from (values ('old', interval '8 days'), ('chatty', interval '0')) kinds(service, age), generate_series(1, 2500);
                insert into autoscaler.history
                select 'default', 'old', step, now() - interval '2 days', 'r', 0, 0, '{}', 0, 0, 0, 0
                from unnest(array[10, 120, 900]) step
                """);

        autoscaler.getBean(DecisionLog.class).prune(Instant.now());
        autoscaler.getBean(History.class).prune(Instant.now());

        assertThat(rows("decisions", "old")).isZero();
        assertThat(rows("decisions", "chatty")).isEqualTo(2000);
        assertThat(rows("history", "old")).isEqualTo(1);
    }

    @Test
    void anActivatorsTokenOnlyReadsRoutesAndReportsLoadAndAScrapersOnlyReadsMetrics() {
        assertThat(openTo(PlayedNeighbours.ACTIVATOR_TOKEN))
                .containsExactlyInAnyOrder("GET " + Route.FEED, "POST " + ActivatorReport.PATH);
        assertThat(openTo(METRICS_TOKEN)).containsExactly("GET /actuator/prometheus");
    }

    @Test
    void neitherAViewerNorARouteIsToldAnAppsEnvironmentOrLastWords() {
        var crash = new Fault(Fault.Kind.CRASH, "ExitCode3", "Container app exited with code 3: s3cret is wrong");
        neighbours.breakPods(new RevisionId(new ServiceId("default", "crash"), "crash-00001", "crash-uid"), crash);
        plan("crash", 1, 1);
        eventually().until(() -> sentence("crash").contains("ExitCode3"));
        eventually().until(() -> get("crash/scaling/decisions").toString().contains("ExitCode3"));

        assertThat(send("GET", "crash/pods").body()).contains("s3cret");
        for (String path : List.of("pods", "scaling", "scaling/decisions")) {
            assertThat(send("GET", "crash/" + path, Grant.HEADER, "support VIEWER default")
                            .body())
                    .contains("ExitCode3")
                    .doesNotContain("s3cret");
        }
        eventually()
                .untilAsserted(() -> assertThat(String.valueOf(neighbours.routes.get("default/crash")))
                        .contains("ExitCode3")
                        .doesNotContain("s3cret", "PASSWORD"));
        assertThat(send("DELETE", "crash/pods/any", Grant.HEADER, "support VIEWER default")
                        .statusCode())
                .isEqualTo(403);
        assertThat(send("GET", "crash/pods", Grant.HEADER, "ci DEPLOYER other").statusCode())
                .isEqualTo(403);
    }

    /** Of all the calls that the service has, those that don't refuse this token. */
    static List<String> openTo(String token) {
        List<String> calls = new ArrayList<>(List.of("GET /actuator", "GET /actuator/prometheus"));
        autoscaler
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .keySet()
                .forEach(route -> route.getPatternsCondition()
                        .getPatterns()
                        .forEach(path -> route.getMethodsCondition()
                                .getMethods()
                                .forEach(method -> calls.add(method + " " + path))));
        calls.removeIf(call -> {
            var request = HttpRequest.newBuilder(url.resolve(call.split(" ")[1].replaceAll("[{}]", "")))
                    .method(call.split(" ")[0], HttpRequest.BodyPublishers.noBody())
                    .header("Authorization", "Bearer " + token);
            var response = http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofLines())
                    .join();
            response.body().close();
            return response.statusCode() == 401;
        });
        return calls;
    }

    static void startAutoscaler() {
        autoscaler = SpringApplication.run(
                AutoscalerApplication.class,
                "--server.port=" + url.getPort(),
                "--spring.datasource.url=" + postgres.getJdbcUrl("sluice", "postgres"),
                "--sluice.url.rollout=" + neighbours.url(),
                "--sluice.url.gateway=" + neighbours.url(),
                "--sluice.token.service=" + PlayedNeighbours.TOKEN,
                "--sluice.token.activator=" + PlayedNeighbours.ACTIVATOR_TOKEN,
                "--sluice.token.metrics=" + METRICS_TOKEN);
    }

    static RevisionId plan(String name, int initialScale, int minScale) {
        var service = new ServiceId("default", name);
        var id = new RevisionId(service, name + "-00001", name + "-uid");
        var scaling = new Scaling(
                Scaling.Metric.CONCURRENCY,
                100,
                0.7,
                minScale,
                0,
                initialScale,
                1,
                ofSeconds(6),
                0.1,
                2,
                ofMinutes(10),
                Duration.ZERO,
                Scaling.Averaging.LINEAR,
                1000,
                2,
                0);
        var requests = new RequestRules(RequestRules.Protocol.HTTP1, 0, ofMinutes(5), Duration.ZERO, Duration.ZERO);
        var container = Map.of("env", List.of(Map.of("name", "PASSWORD", "value", "s3cret")));
        var template = new PodTemplate(
                Map.of(), Map.of(), Map.of("containers", List.of(container)), "user-container", 8080, Map.of());
        var split = new Split(List.of(name), List.of(), List.of(new Split.Share(id.name(), 100)));
        var revision = new RevisionPlan(id, template, scaling, requests, false, ofMinutes(10));
        neighbours.plans.put(
                service.toString(), new ServicePlan(service, 1, null, List.of(revision), null, List.of(split), null));
        return id;
    }

    static Set<String> pods(RevisionId revision) {
        return neighbours.pods.values().stream()
                .filter(pod -> pod.revision().equals(revision))
                .map(Pod::name)
                .collect(Collectors.toSet());
    }

    static int rows(String table, String service) {
        return owner.queryForObject(
                "select count(*) from autoscaler." + table + " where service = ?", Integer.class, service);
    }

    static String sentence(String service) {
        return get(service + "/scaling").at("/items/0/sentence").asString("");
    }

    static JsonNode get(String path) {
        return JsonMapper.shared().readTree(send("GET", path).body());
    }

    static HttpResponse<String> send(String method, String path, String... headers) {
        var request = HttpRequest.newBuilder(url.resolve("/api/v1/namespaces/default/services/" + path))
                .method(method, HttpRequest.BodyPublishers.noBody())
                .header("Authorization", "Bearer " + PlayedNeighbours.TOKEN);
        if (headers.length > 0) {
            request.headers(headers);
        }
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    static ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(40));
    }
}
