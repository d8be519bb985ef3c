package dev.sluice.gateway.admin.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.Gateway;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.http.ResponseEntity;
import org.springframework.web.reactive.function.client.WebClient;

/** Two gateways behind a proxy that ends TLS, with both neighbours away. The pages themselves are tested in e2e. */
@Timeout(120)
class ReplicasTest {
    private static final String HOST = "sluice.example.com";

    @AutoClose
    static Gateway first;

    @AutoClose
    static Gateway second;

    @BeforeAll
    static void start(@TempDir Path directory) throws IOException {
        first = replica(directory.resolve("first"));
        second = replica(directory.resolve("second"));
    }

    @Test
    void oneReplicaKnowsWhoSignedInAtTheOtherAndSaysWhatItCannotReach() {
        String cookie = signIn("https://" + HOST).getHeaders().getFirst("Set-Cookie");
        assertThat(cookie).containsIgnoringCase("; Secure");

        ResponseEntity<String> page = send(second, HttpMethod.GET, "/ui/", Map.of("Cookie", cookie.split(";")[0]), "");
        assertThat(page.getStatusCode().value()).isEqualTo(503);
        assertThat(page.getBody()).contains("Sign out", "The rollout service");
    }

    @Test
    void aCookieThatWasTamperedWithIsNoSession() {
        String cookie =
                signIn("https://" + HOST).getHeaders().getFirst("Set-Cookie").split(";")[0];
        for (String forged : new String[] {cookie.replaceFirst("=.{4}", "=AAAA"), cookie.replaceFirst("=.*", "=x")}) {
            assertThat(send(second, HttpMethod.GET, "/ui/", Map.of("Cookie", forged), "")
                            .getHeaders()
                            .getLocation())
                    .hasPath("/ui/sign-in");
        }
    }

    @Test
    void onlyItsOwnOriginAndItsListedNameGetIn() {
        assertThat(signIn("https://app." + HOST).getStatusCode().value()).isEqualTo(403);
        assertThat(send(first, HttpMethod.GET, "/ui/sign-in", Map.of("Host", "other.example.com"), "")
                        .getBody())
                .contains("sluice.dashboard.hosts");
    }

    private static ResponseEntity<String> signIn(String origin) {
        Map<String, String> headers = Map.of("Origin", origin, "HX-Request", "true");
        return send(first, HttpMethod.POST, "/ui/sign-in", headers, "token=" + Gateway.ADMIN_TOKEN);
    }

    private static ResponseEntity<String> send(
            Gateway to, HttpMethod method, String path, Map<String, String> headers, String form) {
        return WebClient.create()
                .method(method)
                .uri(to.url.resolve(path))
                .contentType(MediaType.APPLICATION_FORM_URLENCODED)
                .header("Host", HOST)
                .headers(all -> all.setAll(headers))
                .bodyValue(form)
                .exchangeToMono(response -> response.toEntity(String.class))
                .block();
    }

    private static Gateway replica(Path directory) throws IOException {
        return Gateway.start(
                "sluice.process.directory=" + directory,
                "sluice.dashboard.hosts=" + HOST,
                "sluice.url.rollout=http://127.0.0.1:" + Gateway.freePort(),
                "sluice.url.autoscaler=http://127.0.0.1:" + Gateway.freePort());
    }
}
