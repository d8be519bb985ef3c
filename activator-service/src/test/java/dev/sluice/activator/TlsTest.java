package dev.sluice.activator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.sluice.activator.rig.App;
import dev.sluice.activator.rig.Node;
import dev.sluice.activator.rig.Revision;
import dev.sluice.activator.rig.Rig;
import dev.sluice.activator.rig.Wire;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.Arrays;
import java.util.Base64;
import java.util.Random;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest extends Rig {
    static final String PASSWORD = "for-tests";

    static KeyStore keys;

    @TempDir
    Path secret;

    @BeforeAll
    static void makeCertificates(@TempDir Path directory) throws Exception {
        Path store = directory.resolve("keys.p12");
        for (String alias : new String[] {"first", "renewed"}) {
            String keytool =
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
            var builder = new ProcessBuilder(keytool, "-genkeypair", "-keystore", store.toString());
            builder.command()
                    .addAll(Arrays.asList("-keyalg EC -dname CN=%s -ext san=dns:localhost -alias %s -storepass %s"
                            .formatted(alias, alias, PASSWORD)
                            .split(" ")));
            assertThat(builder.start().waitFor()).isZero();
        }
        keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aClientGetsTheProtocolThatItOffersAndTheAppHearsOfTls(HttpClient.Version version) throws Exception {
        var node = secured();
        var app = routed();
        byte[] body = new byte[1 << 20];
        new Random(1).nextBytes(body);

        var answer = HttpClient.newBuilder()
                .sslContext(trusting())
                .version(version)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create("https://localhost:" + node.tlsPort() + "/echo"))
                                .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofByteArray());
        node.get("localhost", "/").join();

        assertThat(answer.version()).isEqualTo(version);
        assertThat(answer.body()).isEqualTo(body);
        assertThat(app.heads).map(head -> head.get("x-forwarded-proto")).containsExactly("https", "http");
        assertThat(app.heads.get(0).get("forwarded")).endsWith("proto=https");
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aResponseThatEndsWithItsConnectionArrivesWhole(String protocol) throws Exception {
        var node = secured();
        routed();
        SSLSocket socket = dial(node);
        socket.setEnabledProtocols(new String[] {protocol});

        String response = Wire.over(socket)
                .send("GET /blocks?n=64 HTTP/1.0|Host: localhost||")
                .readToClose();

        assertThat(response.length() - response.indexOf("\r\n\r\n") - 4).isEqualTo(64 * App.BLOCK);
    }

    @Test
    void internalHostsAreNotServed() throws Exception {
        var node = secured();
        routed();

        var reply = Wire.over(dial(node))
                .send("GET / HTTP/1.1|Host: localhost.svc||")
                .readReply();

        assertThat(reply.status()).isEqualTo(404);
    }

    @Test
    void aRenewalIsServedOnceItIsWholeAndBreaksNoConnection() throws Exception {
        var node = secured();
        routed();
        Wire early = Wire.over(dial(node));
        assertThat(early.send("GET / HTTP/1.1|Host: localhost||").readReply().status())
                .isEqualTo(200);
        var stale = node.meters.get("sluice.activator.certificate.stale").gauge();

        writeCertificate("renewed");
        await().until(() -> stale.value() == 1);
        assertThat(served(node)).isEqualTo(keys.getCertificate("first"));

        writeKey("renewed");
        await().until(() -> stale.value() == 0);
        assertThat(served(node)).isEqualTo(keys.getCertificate("renewed"));
        assertThat(early.send("GET / HTTP/1.1|Host: localhost||").readReply().status())
                .isEqualTo(200);
    }

    @Test
    void aClientThatSpeaksCleartextOrNeverFinishesItsHandshakeIsClosed() throws Exception {
        var node = secured("head-timeout=500ms");
        var app = routed();

        closeLater(Wire.to(node.tlsPort()))
                .send("GET / HTTP/1.1|Host: localhost||")
                .readToClose();
        closeLater(Wire.to(node.tlsPort())).send("\26\3\1").readToClose();

        assertThat(app.heads).isEmpty();
    }

    @Test
    void filesThatCantBeUsedStopTheStartByName() throws Exception {
        writeCertificate("first");
        assertThatThrownBy(() -> startActivator(settings())).hasMessageContainingAll("tls.key", "NoSuchFile");

        writeKey("renewed");
        assertThatThrownBy(() -> startActivator(settings())).hasMessageContainingAll("tls.crt", "the key is not that");

        assertThatThrownBy(() -> startActivator("tls.key=tls.key")).rootCause().hasMessageContaining("Set both");
    }

    Node secured(String... more) throws Exception {
        writeCertificate("first");
        writeKey("first");
        return activator(settings(more));
    }

    String[] settings(String... more) {
        String[] all = Arrays.copyOf(more, more.length + 3);
        all[more.length] = "tls.port=0";
        all[more.length + 1] = "tls.certificate=" + secret.resolve("tls.crt");
        all[more.length + 2] = "tls.key=" + secret.resolve("tls.key");
        return all;
    }

    App routed() {
        var app = app();
        route(Revision.named("localhost-1").on(app.pod()).alone());
        return app;
    }

    SSLSocket dial(Node node) throws Exception {
        return closeLater((SSLSocket) trusting().getSocketFactory().createSocket("127.0.0.1", node.tlsPort()));
    }

    Certificate served(Node node) throws Exception {
        return dial(node).getSession().getPeerCertificates()[0];
    }

    void writeCertificate(String alias) throws Exception {
        writePem("tls.crt", "CERTIFICATE", keys.getCertificate(alias).getEncoded());
    }

    void writeKey(String alias) throws Exception {
        writePem(
                "tls.key",
                "PRIVATE KEY",
                keys.getKey(alias, PASSWORD.toCharArray()).getEncoded());
    }

    void writePem(String file, String label, byte[] der) throws IOException {
        Files.writeString(
                secret.resolve(file),
                "-----BEGIN %s-----\n%s\n-----END %s-----\n"
                        .formatted(label, Base64.getMimeEncoder().encodeToString(der), label));
    }

    static SSLContext trusting() throws Exception {
        var trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(keys);
        var context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
