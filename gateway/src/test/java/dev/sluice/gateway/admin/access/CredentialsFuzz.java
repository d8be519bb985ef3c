package dev.sluice.gateway.admin.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.admin.dashboard.session.Sessions;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.springframework.http.HttpCookie;
import org.springframework.mock.http.server.reactive.MockServerHttpRequest;
import org.springframework.mock.web.server.MockServerWebExchange;

/** One text as the tokens file, whose complaints quote none of it, and as a part of the dashboard's cookie. */
public final class CredentialsFuzz {
    private static final String ADMIN = "the-token-of-the-admin-0123456789";
    private static final Sessions SESSIONS = new Sessions(new Tokens(ADMIN), "what the replicas share");
    private static final HttpCookie GENUINE = signIn();

    private CredentialsFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        try {
            List<Caller> callers = TokensFile.read(text, List.of(ADMIN));
            assertThat(callers).map(Caller::digest).doesNotHaveDuplicates().doesNotContain(TokensFile.digest(ADMIN));
            assertThat(callers).noneMatch(caller -> caller.grant().namespaces().isEmpty());
        } catch (TokensFile.Broken broken) {
            assertThat(broken.getMessage()).doesNotContain("s3cret");
        }

        assertThat(signsIn(text)).isFalse();
        byte[] sealed = Base64.getUrlDecoder().decode(GENUINE.getValue());
        byte[] changed = sealed.clone();
        for (int i = 0; i < bytes.length; i++) {
            changed[(i + bytes.length) % changed.length] ^= bytes[i];
        }
        assertThat(signsIn(Base64.getUrlEncoder().encodeToString(changed))).isEqualTo(Arrays.equals(changed, sealed));
    }

    private static HttpCookie signIn() {
        var exchange = MockServerWebExchange.from(MockServerHttpRequest.get("http://localhost/ui"));
        assertThat(SESSIONS.open(exchange, ADMIN)).isTrue();
        return exchange.getResponse().getCookies().values().iterator().next().get(0);
    }

    private static boolean signsIn(String cookie) {
        var request =
                MockServerHttpRequest.get("http://localhost/ui").cookie(new HttpCookie(GENUINE.getName(), cookie));
        return SESSIONS.callerOf(MockServerWebExchange.from(request)).isPresent();
    }
}
