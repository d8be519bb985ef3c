package dev.sluice.gateway.admin;

import static dev.sluice.gateway.Gateway.ADMIN_TOKEN;
import static dev.sluice.gateway.Gateway.SERVICE_TOKEN;
import static dev.sluice.gateway.Gateway.send;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.Gateway;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Iterator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

@Timeout(120)
class AdminDoorTest {
    static final String SHOP = "/api/v1/namespaces/default/services/shop";

    static DisposableServer rollout;
    static DisposableServer autoscaler;
    static Gateway gateway;

    @BeforeAll
    static void start(@TempDir Path directory) throws Exception {
        rollout = neighbour("rollout", Gateway.freePort());
        autoscaler = neighbour("autoscaler", Gateway.freePort());
        gateway = Gateway.start(
                "sluice.process.directory=" + directory,
                "sluice.url.rollout=http://127.0.0.1:" + rollout.port(),
                "sluice.url.autoscaler=http://127.0.0.1:" + autoscaler.port());
    }

    @AfterAll
    static void stop() {
        gateway.close();
        rollout.disposeNow();
        autoscaler.disposeNow();
    }

    /** Says who it is and what it got. Asked to watch, it sends one line and keeps the response open. */
    static DisposableServer neighbour(String name, int port) {
        return HttpServer.create()
                .host("127.0.0.1")
                .port(port)
                .handle((request, response) -> request.uri().contains("watch")
                        ? response.header(
                                        "Content-Type", request.requestHeaders().get("Accept"))
                                .sendString(Flux.just("first\n").concatWith(Flux.never()))
                        : response.header("Connection", "close")
                                .sendString(request.receive()
                                        .aggregate()
                                        .asString()
                                        .defaultIfEmpty("-")
                                        .map(body -> String.join(
                                                " ",
                                                name,
                                                request.method().name(),
                                                request.uri(),
                                                request.requestHeaders().get("Authorization"),
                                                body))))
                .bindNow();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, " + SHOP + "/pods, autoscaler",
        "DELETE, " + SHOP + "/pods/shop-00001-deployment-a, autoscaler",
        "GET, " + SHOP + "/scaling, autoscaler",
        "GET, " + SHOP + "/scaling/history?since=5m, autoscaler",
        "GET, " + SHOP + "/revisions?continue=a%2Fb%3D, rollout",
        "DELETE, /api/v1/namespaces/default/services/pods, rollout",
        "GET, /api/v1/openapi.yaml, rollout"
    })
    void aCallGoesUnchangedToItsOwnerWithTheServiceToken(String method, String path, String owner) {
        var response = send(gateway.request(path, ADMIN_TOKEN).method(method, HttpRequest.BodyPublishers.noBody()));

        assertThat(response.body()).isEqualTo("%s %s %s Bearer %s -", owner, method, path, SERVICE_TOKEN);
    }

    @Test
    void aManifestArrivesWhole() {
        String manifest = "kind: Service\n".repeat(50_000);

        var response = send(gateway.request(SHOP, ADMIN_TOKEN).PUT(HttpRequest.BodyPublishers.ofString(manifest)));

        assertThat(response.body()).endsWith(" " + manifest);
    }

    @ParameterizedTest
    @ValueSource(strings = {"text/event-stream", "application/x-ndjson", "application/json"})
    void aWatchPassesEachLineAsItComes(String type) throws Exception {
        var watch = gateway.request(SHOP + "?watch=true", ADMIN_TOKEN).header("Accept", type);

        try (var lines = Gateway.HTTP
                .send(watch.build(), HttpResponse.BodyHandlers.ofLines())
                .body()) {
            Iterator<String> each = lines.iterator();
            assertThat(each.next()).isEqualTo("first");
        }
    }

    @Test
    void eachTokenOpensOnlyItsOwnPaths() {
        assertThat(send(HttpRequest.newBuilder(gateway.url.resolve(SHOP))).statusCode())
                .isEqualTo(401);
        assertThat(send(gateway.request(SHOP, SERVICE_TOKEN)).statusCode()).isEqualTo(401);
        assertThat(send(gateway.request(SHOP + "/pods/a/logs", SERVICE_TOKEN)).statusCode())
                .isEqualTo(401);
        assertThat(gateway.get(Pod.FEED).statusCode()).isEqualTo(401);
        assertThat(send(HttpRequest.newBuilder(gateway.url.resolve("/actuator/health")))
                        .body())
                .contains("\"runtime\":{\"status\":\"UP\"}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/api/../internal/plans", "/api/%2e%2E/internal/plans", "/api/..%2Finternal/plans"})
    void aPathThatLeavesThePublicApiIsNotPassedOn(String path) {
        var request =
                HttpRequest.newBuilder(URI.create(gateway.url + path)).header("Authorization", "Bearer " + ADMIN_TOKEN);

        var response = send(request);

        assertThat(response.body()).doesNotContain(SERVICE_TOKEN);
        assertThat(response.statusCode()).isEqualTo(400);
    }

    @Test
    void aNeighbourThatIsDownIsA503ThatNamesItAndSparesTheOther() {
        int port = autoscaler.port();
        autoscaler.disposeNow();

        for (int call = 0; call < 25; call++) {
            var response = gateway.get(SHOP + "/pods");
            assertThat(response.statusCode()).isEqualTo(503);
            assertThat(response.headers().firstValue("Content-Type")).contains("application/problem+json");
            assertThat(response.body()).contains("The autoscaler service can't be reached");
        }
        assertThat(gateway.get("/actuator/prometheus").body())
                .containsPattern("not_permitted_calls_total\\{[^}]*name=\"autoscaler\"} [1-9]");
        assertThat(gateway.get(SHOP).statusCode()).isEqualTo(200);

        autoscaler = neighbour("autoscaler", port);
        Gateway.patiently().until(() -> gateway.get(SHOP + "/pods").statusCode() == 200);
    }
}
