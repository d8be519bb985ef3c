package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Instant;
import java.util.Base64;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which door gets which token. */
class ConnectionTest {
    private static final Instant STARTED =
            ProcessHandle.current().info().startInstant().orElseThrow();

    @AutoClose
    private final Stage local = new Stage();

    @AutoClose
    private final Stage other = new Stage();

    @TempDir
    Path directory;

    ConnectionTest() throws IOException {}

    @Test
    void theLocalTokenOpensTheLocalDoorAndNoOther() throws IOException {
        runsLocally(STARTED);
        assertThat(local.run("get").exitCode()).isZero();
        local.environment.put("SLUICE_URL", "http://localhost:" + local.port() + "/api/v1/");
        assertThat(local.run("get").exitCode()).isZero();
        assertThat(local.tokensSeen).containsExactly("Bearer local-token", "Bearer local-token");

        local.environment.put("SLUICE_URL", other.environment.get("SLUICE_URL"));
        assertThat(local.run("get").err()).contains("set SLUICE_TOKEN too");
        assertThat(local.run("dashboard").out()).isEmpty();
        assertThat(other.tokensSeen).isEmpty();
    }

    @Test
    void thePortOfAGatewayThatHasDiedGetsNoToken() throws IOException {
        runsLocally(STARTED.minusSeconds(3600));

        assertThat(local.run("get").err()).contains("no Sluice runs on", "sluice up");
        assertThat(local.tokensSeen).isEmpty();
    }

    @Test
    void aRedirectIsNotFollowed() {
        local.answers("/api/v1/services", exchange -> {
            exchange.getResponseHeaders().set("Location", other.environment.get("SLUICE_URL"));
            exchange.sendResponseHeaders(302, -1);
        });

        assertThat(local.run("get", "-A").err()).contains("redirects");
        assertThat(other.tokensSeen).isEmpty();
    }

    @Test
    void aPageThatIsNotTheApiIsNoSuccess() {
        local.answers("/api/v1/apply", Stage.json("<html>Sign in</html>"), Stage.json("{}"));

        assertThat(local.run("apply", "-f", "-").err()).contains("not as Sluice's API does");
        assertThat(local.run("apply", "-f", "-").exitCode()).isOne();
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost:8081", "ftp://example.com", "http://me:secret@example.com", "http://a b"})
    void aBadUrlIsExplainedAndNotRepeated(String url) {
        local.environment.put("SLUICE_URL", url);

        assertThat(local.run("get").err()).contains("SLUICE_URL must look like").doesNotContain("secret");
    }

    @Test
    void aPrivateCaIsTrustedOnceItIsNamedAndOnlyForItsOwnNames() throws Exception {
        Path caFile = directory.resolve("ca.pem");
        try (var door = new Stage(serverWithNewCertificate(caFile), "https")) {
            assertThat(door.run("get").err()).contains("SLUICE_CA_FILE");

            door.environment.put("SLUICE_CA_FILE", caFile.toString());
            assertThat(door.run("get").exitCode()).isZero();

            door.environment.put("SLUICE_URL", "https://localhost:" + door.port());
            assertThat(door.run("get").err()).contains("a name that its certificate lists");
            assertThat(door.tokensSeen).hasSize(1);
        }
    }

    private void runsLocally(Instant gatewayStarted) throws IOException {
        Files.writeString(directory.resolve("token"), "local-token\n");
        Files.writeString(directory.resolve("processes.json"), """
                [{"name": "gateway", "tier": "GATEWAY", "pid": %d, "startedAt": "%s", "ports": {"http": %d}}]
                """.formatted(
                        ProcessHandle.current().pid(), gatewayStarted, local.port()));
        local.environment.clear();
        local.environment.put("SLUICE_DATA_DIR", directory.toString());
    }

    private HttpsServer serverWithNewCertificate(Path pem) throws Exception {
        String options = "-genkeypair -alias door -keyalg EC -dname CN=door -ext san=ip:127.0.0.1"
                + " -keystore keys.p12 -storepass password";
        var keytool = new ProcessBuilder(options.split(" ")).directory(directory.toFile());
        keytool.command()
                .add(
                        0,
                        Path.of(System.getProperty("java.home"), "bin", "keytool")
                                .toString());
        assertThat(keytool.start().waitFor()).isZero();
        KeyStore keys = KeyStore.getInstance(directory.resolve("keys.p12").toFile(), "password".toCharArray());
        Files.writeString(
                pem,
                "-----BEGIN CERTIFICATE-----\n"
                        + Base64.getMimeEncoder()
                                .encodeToString(keys.getCertificate("door").getEncoded())
                        + "\n-----END CERTIFICATE-----\n");
        var managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, "password".toCharArray());
        var tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        var server = HttpsServer.create();
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        return server;
    }
}
