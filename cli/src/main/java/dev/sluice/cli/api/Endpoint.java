package dev.sluice.cli.api;

import dev.sluice.cli.Failure;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An admin door, and what opens it.
 *
 * @param tokenSource where the token came from, for messages
 * @param caFile the only CAs to trust, in place of the JDK's
 */
public record Endpoint(
        URI url, String token, String tokenSource, @Nullable Path caFile) {
    public Endpoint {
        // The JDK would quote a header that it refuses.
        if (!token.matches("[ -~]+")) {
            throw new Failure("the token from " + tokenSource + " must be one line of ASCII.");
        }
    }

    /** Takes the address with or without the {@code /api/v1} that {@code sluice up} prints. */
    public static URI parse(String text) {
        String advice = "SLUICE_URL must look like https://sluice.example.com or http://localhost:8081,"
                + " with no user name, query or fragment.";
        try {
            var url = new URI(text.replaceFirst("(/api/v1)?/*$", ""));
            if (!Set.of("http", "https").contains(String.valueOf(url.getScheme()))
                    || url.getHost() == null
                    || url.getPort() > 65_535
                    || url.getRawUserInfo() != null
                    || url.getRawQuery() != null
                    || url.getRawFragment() != null) {
                throw new Failure(advice);
            }
            return url;
        } catch (URISyntaxException e) {
            throw new Failure(advice, e);
        }
    }

    /** The token is in the fragment, which browsers don't send. */
    public String signInLink() {
        return dashboard() + "ui/sign-in#token=" + Door.escape(token);
    }

    public String dashboard() {
        return url.toString().replaceFirst("^http://127\\.0\\.0\\.1:", "http://localhost:") + "/";
    }

    @Override
    public String toString() {
        return url.toString();
    }
}
