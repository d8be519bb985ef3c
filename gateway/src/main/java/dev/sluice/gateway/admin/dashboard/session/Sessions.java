package dev.sluice.gateway.admin.dashboard.session;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.sluice.gateway.admin.access.Caller;
import dev.sluice.gateway.admin.access.Tokens;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.http.ResponseCookie;
import org.springframework.security.core.token.Sha512DigestUtils;
import org.springframework.security.crypto.encrypt.AesGcmBytesEncryptor;
import org.springframework.security.crypto.encrypt.BytesEncryptor;
import org.springframework.web.server.ServerWebExchange;

/**
 * Keeps who is signed in inside their cookie, so that any replica knows them. The cookie holds their token, sealed: a
 * browser sends it to every port of a host, and the token must not reach whatever else listens there. The token is
 * looked up on every request, so revoking it ends its sessions.
 */
public final class Sessions {
    private static final Duration LIFETIME = Duration.ofHours(12);

    private final Tokens tokens;
    private final SecretKey key;
    private final String cookieName;

    /** {@code secret} is one that all replicas share. */
    public Sessions(Tokens tokens, String secret) {
        this.tokens = tokens;
        this.key = new SecretKeySpec(derive("key", secret), "AES");
        // Two installations on one host would otherwise sign each other out.
        this.cookieName = "sluice-session-" + HexFormat.of().formatHex(derive("name", secret), 0, 4);
    }

    /** Returns whether the token is valid. */
    public boolean open(ServerWebExchange exchange, String token) {
        if (tokens.callerOf(token).isEmpty()) {
            return false;
        }
        String session = String.join(
                " ",
                Long.toString(Instant.now().plus(LIFETIME).getEpochSecond()),
                BrowserGuard.hostOf(exchange),
                token);
        set(
                exchange,
                Base64.getUrlEncoder().withoutPadding().encodeToString(seal().encrypt(session.getBytes(UTF_8))),
                LIFETIME);
        return true;
    }

    public void close(ServerWebExchange exchange) {
        set(exchange, "", Duration.ZERO);
    }

    public Optional<Caller> callerOf(ServerWebExchange exchange) {
        return tokenOf(exchange).flatMap(tokens::callerOf);
    }

    /** Only under the host name that it was given for. */
    Optional<String> tokenOf(ServerWebExchange exchange) {
        return exchange.getRequest().getCookies().getOrDefault(cookieName, List.of()).stream()
                .flatMap(cookie -> unsealed(cookie.getValue()).stream())
                .map(session -> session.split(" ", 3))
                .filter(parts -> Instant.now().getEpochSecond() < Long.parseLong(parts[0]))
                .filter(parts -> parts[1].equals(BrowserGuard.hostOf(exchange)))
                .map(parts -> parts[2])
                .findFirst();
    }

    private Optional<String> unsealed(String cookie) {
        try {
            return Optional.of(new String(seal().decrypt(Base64.getUrlDecoder().decode(cookie)), UTF_8));
        } catch (RuntimeException notOurs) {
            return Optional.empty();
        }
    }

    private void set(ServerWebExchange exchange, String value, Duration lifetime) {
        // The browser's own word for its scheme also holds behind a proxy that ends TLS.
        String origin = requireNonNullElse(exchange.getRequest().getHeaders().getOrigin(), "");
        exchange.getResponse()
                .addCookie(ResponseCookie.from(cookieName, value)
                        .path("/ui")
                        .httpOnly(true)
                        // Not Strict, so that a link in an alert opens signed in. No GET changes anything.
                        .sameSite("Lax")
                        .secure(origin.startsWith("https:")
                                || exchange.getRequest().getSslInfo() != null)
                        .maxAge(lifetime)
                        .build());
    }

    private BytesEncryptor seal() {
        return AesGcmBytesEncryptor.withSecretKey(key).build();
    }

    private static byte[] derive(String purpose, String secret) {
        byte[] digest = Sha512DigestUtils.sha("dashboard session " + purpose + " " + secret);
        return Arrays.copyOf(digest, 32);
    }
}
