package dev.sluice.gateway.install;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code helm test}: deploys {@link Hello}, calls it and deletes it, which takes all four services and Postgres. */
public final class SmokeTest {
    /** Less than Helm waits, so that a failure shows with its cause. */
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final HttpClient http;
    private final URI service;

    private SmokeTest(HttpClient http, URI service) {
        this.http = http;
        this.service = service;
    }

    public static void main(String[] args) throws IOException, InterruptedException, GeneralSecurityException {
        System.setProperty("jdk.httpclient.allowRestrictedHeaders", "host");
        var http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1);
        String certificate = System.getenv("CERTIFICATE");
        if (certificate != null) {
            // The certificate names the door as the outside knows it. Trusting it alone proves more than a name.
            System.setProperty("jdk.internal.httpclient.disableHostnameVerification", "true");
            http.sslContext(trustingOnly(certificate));
        }
        String name = "sluice-test-" + UUID.randomUUID().toString().substring(0, 8);
        String path = "/api/v1/namespaces/" + setting("NAMESPACE") + "/services/" + name;
        new SmokeTest(http.build(), URI.create(setting("SLUICE_URL") + path)).run();
    }

    private void run() throws IOException, InterruptedException {
        send(admin().PUT(BodyPublishers.ofString(setting("MANIFEST"))));
        System.out.println("Applied " + service);
        try {
            String host = awaitReady().getHost();
            String answer = send(
                    HttpRequest.newBuilder(URI.create(setting("ACTIVATOR_URL"))).header("Host", host));
            if (!answer.equals(Hello.GREETING)) {
                throw new IOException(host + " gave another app's answer: " + answer);
            }
            System.out.print(host + " answered: " + answer);
        } finally {
            send(admin().DELETE());
        }
    }

    private URI awaitReady() throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            JsonNode status = JsonMapper.shared().readTree(send(admin())).path("status");
            if (status.path("conditions").valueStream().anyMatch(SmokeTest::saysReady)) {
                return URI.create(status.path("url").asString());
            }
            if (Instant.now().isAfter(deadline)) {
                throw new IOException("The service did not become ready: " + status.path("conditions"));
            }
            Thread.sleep(500);
        }
    }

    private static boolean saysReady(JsonNode condition) {
        return condition.path("type").asString().equals("Ready")
                && condition.path("status").asString().equals("True");
    }

    private HttpRequest.Builder admin() {
        return HttpRequest.newBuilder(service).header("Authorization", "Bearer " + setting("SLUICE_TOKEN"));
    }

    private String send(HttpRequest.Builder builder) throws IOException, InterruptedException {
        HttpRequest request = builder.timeout(Duration.ofSeconds(60)).build();
        HttpResponse<String> response = http.send(request, BodyHandlers.ofString());
        if (response.statusCode() / 100 != 2) {
            throw new IOException(request + " got " + response.statusCode() + ": " + response.body());
        }
        return response.body();
    }

    private static SSLContext trustingOnly(String pem) throws IOException, GeneralSecurityException {
        KeyStore trusted = KeyStore.getInstance(KeyStore.getDefaultType());
        trusted.load(null, null);
        var first = CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(pem.getBytes(UTF_8)));
        trusted.setCertificateEntry("door", first);
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(trusted);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(null, trust.getTrustManagers(), null);
        return tls;
    }

    private static String setting(String variable) {
        return requireNonNull(System.getenv(variable), variable + " is not set");
    }
}
