package dev.sluice.cli.api;

import dev.sluice.cli.Failure;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.UnknownHostException;
import java.security.cert.CertificateException;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A call that was refused or not answered, in words that say what to do next. */
public final class ApiFailure extends Failure {
    private static final int UNANSWERED = 0;

    private final int status;

    private ApiFailure(int status, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    static ApiFailure refused(Endpoint endpoint, int status, String body) {
        String detail = detail(body);
        String message;
        if (status == 401) {
            message = "%s does not accept the token from %s. Set SLUICE_TOKEN to one of its tokens."
                    .formatted(endpoint.url(), endpoint.tokenSource());
        } else if (status / 100 == 3) {
            message = endpoint.url() + " redirects, and the token is not sent on. Set SLUICE_URL to the final address.";
        } else if (detail.isEmpty()) {
            // A proxy that has lost its backend may say 404, which must not pass for a deleted service.
            return unreadable(endpoint.url(), status, null);
        } else {
            message = detail;
        }
        return new ApiFailure(status, message, null);
    }

    static ApiFailure unanswered(URI url, boolean write, IOException cause) {
        String advice;
        if (cause.getCause() instanceof CertificateException) {
            advice = "Set SLUICE_CA_FILE to the PEM file of its CA, and use a name that its certificate lists.";
        } else if (cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof SSLHandshakeException) {
            advice = "Check that Sluice runs, and SLUICE_URL.";
        } else if (write) {
            advice = "The change may have been made. It is safe to run the command again.";
        } else {
            advice = cause instanceof SSLException ? "Check that it speaks TLS." : "Try again, or check SLUICE_URL.";
        }
        String why = cause instanceof UnknownHostException ? "no such host" : cause.getMessage();
        return new ApiFailure(UNANSWERED, "no answer from %s (%s). %s".formatted(url, why, advice), cause);
    }

    /** Such as a proxy's sign-in page, or a body that was cut short. */
    static ApiFailure unreadable(URI url, int status, @Nullable Exception cause) {
        return new ApiFailure(
                UNANSWERED,
                "%s answered with status %d, and not as Sluice's API does. Check that SLUICE_URL is the admin door."
                        .formatted(url, status),
                cause);
    }

    /** Sluice has no such thing. */
    public boolean isAbsence() {
        return status == 404;
    }

    /** The same call may well succeed later. */
    public boolean isPassing() {
        return status == UNANSWERED || status == 429 || status >= 500;
    }

    /** The request's content is at fault, not the caller or the server. */
    public boolean isAboutContent() {
        return status == 400 || status == 409 || status == 413 || status == 422;
    }

    /** Of an RFC 9457 problem. */
    private static String detail(String body) {
        try {
            JsonNode problem = JsonMapper.shared().readTree(body);
            return problem.path("detail").asString(problem.path("title").asString(""));
        } catch (JacksonException notOurs) {
            return "";
        }
    }
}
