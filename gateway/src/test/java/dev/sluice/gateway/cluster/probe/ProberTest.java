package dev.sluice.gateway.cluster.probe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.Gateway;
import io.grpc.Server;
import io.grpc.health.v1.HealthCheckResponse.ServingStatus;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.services.HealthStatusManager;
import io.netty.handler.ssl.SslContextBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;
import tools.jackson.databind.json.JsonMapper;

class ProberTest {
    @Test
    void httpPassesFrom200To399AndCarriesTheUsersHeaders() {
        DisposableServer app = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.status(
                                request.requestHeaders().get("Host").equals("shop.example.com")
                                        ? 200
                                        : Integer.parseInt(request.path()))
                        .header("Location", "/500"))
                .bindNow();
        try {
            assertThat(probe(app.port(), "'httpGet': {'path': '/204?full=1'}")).isEqualTo(Outcome.PASSED);
            assertThat(probe(app.port(), "'httpGet': {'path': '302'}")).isEqualTo(Outcome.PASSED);
            assertThat(probe(app.port(), "'httpGet': {'path': '/404'}")).isEqualTo(Outcome.FAILED);
            assertThat(
                            probe(
                                    app.port(),
                                    "'httpGet': {'path': '/404', 'httpHeaders': [{'name': 'Host', 'value': 'shop.example.com'}]}"))
                    .isEqualTo(Outcome.PASSED);
        } finally {
            app.disposeNow();
        }
    }

    @Test
    void httpsAcceptsACertificateThatNobodySigned(@TempDir Path directory) throws Exception {
        var store = directory.resolve("app.p12").toFile();
        String keytool = System.getProperty("java.home") + "/bin/keytool";
        new ProcessBuilder(
                        keytool,
                        "-genkeypair",
                        "-keyalg",
                        "EC",
                        "-dname",
                        "CN=example.com",
                        "-storepass",
                        "secret",
                        "-keystore",
                        store.getPath())
                .start()
                .waitFor();
        var keys = KeyManagerFactory.getInstance("PKIX");
        keys.init(KeyStore.getInstance(store, "secret".toCharArray()), "secret".toCharArray());
        var tls = SslContextBuilder.forServer(keys).build();
        DisposableServer app = HttpServer.create()
                .host("127.0.0.1")
                .secure(spec -> spec.sslContext(tls))
                .handle((request, response) -> response.status(200))
                .bindNow();
        try {
            assertThat(probe(app.port(), "'httpGet': {'scheme': 'HTTPS'}")).isEqualTo(Outcome.PASSED);
        } finally {
            app.disposeNow();
        }
    }

    @Test
    void grpcPassesOnlyForAServiceThatIsServing() throws Exception {
        var health = new HealthStatusManager();
        String longName = "shop.".repeat(40);
        health.setStatus(longName, ServingStatus.SERVING);
        health.setStatus("cart", ServingStatus.NOT_SERVING);
        Server app = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(health.getHealthService())
                .build()
                .start();
        try {
            assertThat(probe(app.getPort(), "'grpc': {}")).isEqualTo(Outcome.PASSED);
            assertThat(probe(app.getPort(), "'grpc': {'service': '" + longName + "'}"))
                    .isEqualTo(Outcome.PASSED);
            assertThat(probe(app.getPort(), "'grpc': {'service': 'cart'}")).isEqualTo(Outcome.FAILED);
            assertThat(probe(app.getPort(), "'grpc': {'service': 'unknown'}")).isEqualTo(Outcome.FAILED);
        } finally {
            app.shutdownNow();
        }
    }

    @Test
    void aClosedPortIsToldFromAnAppThatStaysSilent() throws Exception {
        for (String kind : new String[] {"httpGet", "tcpSocket", "grpc"}) {
            assertThat(probe(Gateway.freePort(), "'" + kind + "': {}")).as(kind).isEqualTo(Outcome.CLOSED);
        }
        try (var silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            assertThat(probe(silent.getLocalPort(), "'tcpSocket': {}")).isEqualTo(Outcome.PASSED);
            assertThat(probe(silent.getLocalPort(), "'httpGet': {}, 'timeoutSeconds': 1"))
                    .isEqualTo(Outcome.FAILED);
        }
    }

    static Outcome probe(int port, String fields) {
        var json = JsonMapper.shared().readTree(("{'timeoutSeconds': 60, " + fields + "}").replace('\'', '"'));
        return new Prober()
                .probe("127.0.0.1", new ProbeReader(any -> port).readiness(json))
                .block();
    }
}
