package dev.sluice.contract.link;

import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.ErrorResponseException;

/** How a token is presented and refused (RFC 6750). */
public final class Bearer {
    public static final String ADVICE = "Send a valid token as 'Authorization: Bearer TOKEN'. With `sluice up` it is in"
            + " the file 'token' in the data directory.";

    private static final String SCHEME = "Bearer ";

    private Bearer() {}

    /** Empty if there is none. */
    public static String tokenOf(ServerHttpRequest request) {
        String header = request.getHeaders().getFirst(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return "";
        }
        return header.substring(SCHEME.length()).strip();
    }

    public static ErrorResponseException refusal(String detail) {
        var refusal = new ErrorResponseException(
                HttpStatus.UNAUTHORIZED, ProblemDetail.forStatusAndDetail(HttpStatus.UNAUTHORIZED, detail), null);
        refusal.getHeaders().set(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
        return refusal;
    }
}
