package dev.sluice.rollout.input;

import static java.util.stream.Collectors.joining;

import java.util.List;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.ErrorResponseException;

/** Why a request changed nothing. It becomes an RFC 9457 problem. */
public final class Refusal extends ErrorResponseException {
    public Refusal(HttpStatus status, String detail) {
        super(status, ProblemDetail.forStatusAndDetail(status, detail), null);
    }

    /** The detail lists the fields too, for clients that show nothing else. */
    public static Refusal of(HttpStatus status, List<Violation> violations) {
        var refusal =
                new Refusal(status, violations.stream().map(Violation::toString).collect(joining("\n")));
        refusal.getBody().setProperty("errors", violations);
        return refusal;
    }

    public static Refusal badRequest(String detail) {
        return new Refusal(HttpStatus.BAD_REQUEST, detail);
    }

    public static Refusal unavailable(String detail) {
        var refusal = new Refusal(HttpStatus.SERVICE_UNAVAILABLE, detail);
        refusal.getHeaders().set(HttpHeaders.RETRY_AFTER, "2");
        return refusal;
    }
}
