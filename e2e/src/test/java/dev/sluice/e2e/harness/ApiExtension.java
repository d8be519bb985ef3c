package dev.sluice.e2e.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.BiFunction;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A server on this machine for the API server to call: a stand-in for what the test cluster lacks. */
public final class ApiExtension implements AutoCloseable {
    private static final String PASSWORD = "for-this-test";

    private final KubernetesClient client = new KubernetesClientBuilder().build();
    private final List<HasMetadata> registrations = new ArrayList<>();
    private final HttpsServer server;
    private final String certificate;

    public ApiExtension(Platform platform) throws IOException, GeneralSecurityException {
        Path file = Launcher.newDirectory("extension").resolve("keys.p12");
        String options = "-genkeypair -keyalg EC -alias key -dname CN=stand-in -storepass %s -ext san=ip:%s -keystore"
                .formatted(PASSWORD, platform.thisMachine().getHostAddress());
        List<String> keytool = new ArrayList<>(List.of(options.split(" ")));
        keytool.add(0, System.getProperty("java.home") + "/bin/keytool");
        Command.run(keytool, file.toString()).ok();
        KeyStore keys = KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
        certificate = "-----BEGIN CERTIFICATE-----\n%s\n-----END CERTIFICATE-----\n"
                .formatted(Base64.getMimeEncoder()
                        .encodeToString(keys.getCertificate("key").getEncoded()));
        var managers = KeyManagerFactory.getInstance("PKIX");
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);
        server = HttpsServer.create(new InetSocketAddress(platform.thisMachine(), 0), 0);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.start();
    }

    /** Answers, as JSON, each call to this path or below it. */
    public void serve(String path, BiFunction<URI, JsonNode, Object> answer) {
        server.createContext(path, exchange -> {
            try (exchange) {
                JsonMapper json = JsonMapper.shared();
                byte[] body = json.writeValueAsBytes(
                        answer.apply(exchange.getRequestURI(), json.readTree(exchange.getRequestBody())));
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        });
    }

    /** Creates objects that last until this is closed. HOST, NUMBER and CA_BUNDLE in them stand for this server's. */
    public void register(String yaml) {
        String filled = yaml.replace("HOST", server.getAddress().getAddress().getHostAddress())
                .replace("NUMBER", Integer.toString(server.getAddress().getPort()))
                .replace("CA_BUNDLE", Base64.getEncoder().encodeToString(certificate.getBytes(UTF_8)));
        registrations.addAll(client.resourceList(filled).create());
    }

    public KubernetesClient client() {
        return client;
    }

    @Override
    public void close() {
        try (client) {
            registrations.forEach(object -> client.resource(object).delete());
        } finally {
            server.stop(0);
        }
    }
}
