package dev.sluice.gateway.admin;

import static dev.sluice.gateway.Gateway.ADMIN_TOKEN;
import static dev.sluice.gateway.Gateway.SERVICE_TOKEN;
import static dev.sluice.gateway.Gateway.patiently;
import static dev.sluice.gateway.Gateway.send;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.sluice.contract.access.Grant;
import dev.sluice.contract.pod.Placement;
import dev.sluice.gateway.Gateway;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** A gateway as the chart sets it up: with a tokens file, a token for metrics, and an internal port. */
@Timeout(120)
class TokensTest {
    static final String SHOP = "/api/v1/namespaces/shop/services/cart";
    static final String VIEWER = "token-of-the-viewer";
    static final String DEPLOYER = "token-of-the-deployer";
    static final String METRICS = "token-of-the-scraper";
    static final String DEPLOYER_ONLY = """
            tokens:
              - {name: ci, role: deployer, namespaces: [shop, blog], token: token-of-the-deployer}
            """;
    static final String BOTH = DEPLOYER_ONLY
            + "  - {name: support, role: viewer, namespaces: [shop], sha256: 8eee65f71a54c40c5b30b638311e5d6d058078c38b15062600153c3790e92ce2}\n";

    static final List<String> logged = new CopyOnWriteArrayList<>();
    static final List<String> passedOn = new CopyOnWriteArrayList<>();
    static final List<String> hungUp = new CopyOnWriteArrayList<>();
    static Path file;
    static DisposableServer neighbour;
    static Gateway gateway;
    static URI internal;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        file = directory.resolve("tokens.yaml");
        neighbour = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> {
                    passedOn.add(request.uri());
                    request.withConnection(connection ->
                            connection.channel().closeFuture().addListener(closed -> hungUp.add(request.uri())));
                    String callers = request.requestHeaders().getAll(Grant.HEADER) + "\n";
                    if (request.uri().endsWith("watch")) {
                        return response.sse().sendString(Flux.just(callers).concatWith(Flux.never()));
                    }
                    return request.uri().endsWith("slow") ? Mono.never() : response.sendString(Mono.just(callers));
                })
                .bindNow();
        internal = URI.create("http://127.0.0.1:" + Gateway.freePort());
        gateway = Gateway.launch(
                "sluice.process.directory=" + directory,
                "sluice.access.file=" + file,
                "sluice.token.metrics=" + METRICS,
                "sluice.internal-port=" + internal.getPort(),
                "sluice.url.rollout=http://127.0.0.1:" + neighbour.port(),
                "sluice.url.autoscaler=http://127.0.0.1:" + neighbour.port());
        var recorder = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                logged.add(event.getFormattedMessage());
            }
        };
        recorder.start();
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).addAppender(recorder);
    }

    @BeforeEach
    void bothTokensWork() throws IOException {
        Files.writeString(file, BOTH);
        awaitViewer(200);
    }

    @AfterAll
    static void stop() {
        gateway.close();
        neighbour.disposeNow();
    }

    @Test
    void whoamiSaysWhatATokenAllows() {
        assertThat(call(DEPLOYER, "GET", "/api/v1/whoami").body())
                .isEqualTo("{\"name\":\"ci\",\"role\":\"deployer\",\"namespaces\":[\"shop\",\"blog\"]}");
        assertThat(call(ADMIN_TOKEN, "GET", "/api/v1/whoami").body())
                .isEqualTo("{\"name\":\"admin\",\"role\":\"deployer\",\"namespaces\":[\"*\"]}");
    }

    @ParameterizedTest
    @CsvSource({
        VIEWER + ", GET, " + SHOP + ", 200",
        VIEWER + ", GET, " + SHOP + "/pods, 200",
        VIEWER + ", GET, /api/v1/services, 200",
        VIEWER + ", GET, " + SHOP + "/pods/a/logs, 403",
        VIEWER + ", GET, " + SHOP + "/pods/a/l%6Fgs, 403",
        VIEWER + ", GET, " + SHOP + "/pods/a/logs;a=b, 400",
        VIEWER + ", HEAD, " + SHOP + "/pods/a/logs, 403",
        VIEWER + ", GET, /api/v1/namespaces/blog/services, 403",
        VIEWER + ", PUT, " + SHOP + "?dryRun=true, 403",
        VIEWER + ", DELETE, " + SHOP + "/pods/a, 403",
        VIEWER + ", POST, /api/v1/apply, 403",
        VIEWER + ", POST, " + SHOP + "/a-later-feature, 403",
        DEPLOYER + ", PUT, " + SHOP + ", 200",
        DEPLOYER + ", POST, /api/v1/apply, 200",
        DEPLOYER + ", GET, " + SHOP + "/pods/a/logs, 404",
        DEPLOYER + ", GET, /api/v1/namespaces/bank/services/cart/pods/a/logs, 403",
        DEPLOYER + ", GET, /api/v1/namespaces/bank/services/cart/scaling, 403",
        DEPLOYER + ", GET, /api/v1/namespaces/*/services, 403",
        DEPLOYER + ", POST, /api/v1/a-later-feature, 403",
        DEPLOYER + ", GET, /actuator/prometheus, 401",
        METRICS + ", GET, /actuator/prometheus, 200",
        METRICS + ", GET, /actuator, 401",
        METRICS + ", GET, /api/v1/services, 401"
    })
    void aTokenOpensWhatItsRoleAndNamespacesAllow(String token, String method, String path, int status) {
        assertThat(call(token, method, path).statusCode()).isEqualTo(status);
    }

    @Test
    void aCallerCanNeitherForgeNorDropTheHeaderThatNamesThem() throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), gateway.url.getPort())) {
            String request = String.join(
                    "\r\n",
                    "GET /api/v1/services HTTP/1.1",
                    "Host: localhost",
                    "Authorization: Bearer " + VIEWER,
                    "sluice-caller: admin DEPLOYER *",
                    "Connection: Sluice-Caller",
                    "Connection: close",
                    "\r\n");
            socket.getOutputStream().write(request.getBytes(US_ASCII));

            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .endsWith("[support VIEWER shop]\n");
        }
    }

    @Test
    void revokingATokenEndsItsOpenCallsAndNobodyElses() throws Exception {
        Iterator<String> revoked = watch(VIEWER);
        var unanswered = Gateway.HTTP.sendAsync(
                gateway.request(SHOP + "?slow", VIEWER).build(), HttpResponse.BodyHandlers.ofString());
        var other = Gateway.HTTP.sendAsync(
                gateway.request(SHOP + "?also-slow", DEPLOYER).build(), HttpResponse.BodyHandlers.ofString());
        patiently().until(() -> passedOn.containsAll(List.of(SHOP + "?slow", SHOP + "?also-slow")));

        Files.writeString(file, DEPLOYER_ONLY);

        assertThatThrownBy(revoked::next).isInstanceOf(UncheckedIOException.class);
        // The client may ask again by itself.
        assertThat(unanswered
                        .thenApply(HttpResponse::statusCode)
                        .exceptionally(cutOff -> 401)
                        .get())
                .isEqualTo(401);
        patiently().until(() -> hungUp.contains(SHOP + "?slow"));
        assertThat(call(VIEWER, "GET", SHOP).statusCode()).isEqualTo(401);
        assertThat(call(DEPLOYER, "GET", SHOP).statusCode()).isEqualTo(200);
        assertThat(other).isNotDone();
    }

    @Test
    void narrowingATokenEndsTheWatchThatItOpenedBefore() throws Exception {
        Iterator<String> wide = watch(DEPLOYER);

        Files.writeString(file, BOTH.replace("[shop, blog]", "[shop]"));

        assertThatThrownBy(wide::next).isInstanceOf(UncheckedIOException.class);
        assertThat(call(DEPLOYER, "GET", SHOP).body()).isEqualTo("[ci DEPLOYER shop]\n");
        Files.delete(file);
        awaitViewer(401);
    }

    @Test
    void aBrokenFileGrantsNothingAndTheLogSaysWhyWithoutATokenInIt() throws IOException {
        Files.writeString(file, BOTH.replace("deployer}", "deployer"));

        awaitViewer(401);
        assertThat(call(DEPLOYER, "GET", SHOP).statusCode()).isEqualTo(401);
        assertThat(call(ADMIN_TOKEN, "GET", SHOP).statusCode()).isEqualTo(200);
        assertThat(call(METRICS, "GET", "/actuator/prometheus").body())
                .containsPattern("sluice_gateway_tokens_file_valid\\{.*} 0");
        assertThat(String.join("\n", logged))
                .contains("none of its tokens works: it is not valid YAML at line 3")
                .doesNotContain("token-of-the");
    }

    @Test
    void theInternalPortHasTheInternalPathsAndTheDoorHasTheRest() {
        assertThat(call(SERVICE_TOKEN, "GET", internal + Placement.ENDED_PATH).statusCode())
                .isEqualTo(405);
        assertThat(call(ADMIN_TOKEN, "GET", internal + Placement.ENDED_PATH).statusCode())
                .isEqualTo(401);
        assertThat(call(SERVICE_TOKEN, "GET", Placement.ENDED_PATH).statusCode())
                .isEqualTo(404);
        assertThat(call(ADMIN_TOKEN, "GET", internal + SHOP).statusCode()).isEqualTo(404);
        assertThat(call("none", "GET", internal + "/actuator/health/readiness").statusCode())
                .isEqualTo(200);
        assertThat(call(METRICS, "GET", internal + "/actuator/prometheus").statusCode())
                .isEqualTo(200);
    }

    /** A call that is under way at the moment of a revocation is cut off. */
    static void awaitViewer(int status) {
        patiently().ignoreExceptions().until(() -> call(VIEWER, "GET", SHOP).statusCode() == status);
    }

    /** Its first line has been read. */
    static Iterator<String> watch(String token) throws Exception {
        var request = gateway.request(SHOP + "?watch", token).build();
        Iterator<String> lines = Gateway.HTTP
                .send(request, HttpResponse.BodyHandlers.ofLines())
                .body()
                .iterator();
        assertThat(lines.next()).contains("shop");
        return lines;
    }

    static HttpResponse<String> call(String token, String method, String path) {
        return send(gateway.request(path, token).method(method, HttpRequest.BodyPublishers.noBody()));
    }
}
