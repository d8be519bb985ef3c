package dev.sluice.gateway.admin.dashboard.api;

import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatusCode;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The API said no, or nothing. The message is for the person who asked. */
public final class Refused extends RuntimeException {
    private final int status;
    private final transient List<Violation> violations;

    /** One faulty field. {@code line} is 0 where the fault has no place in the text. */
    public record Violation(int line, String field, String message) {}

    public Refused(int status, String detail) {
        this(status, detail, List.of());
    }

    Refused(int status, String detail, List<Violation> violations) {
        super(detail, null, false, false);
        this.status = status;
        this.violations = violations;
    }

    /** For what a page can do without: empty while its service is away. */
    public static <T> Mono<Optional<T>> unlessOutage(Mono<T> call) {
        return call.map(Optional::of)
                .onErrorReturn(failure -> failure instanceof Refused refused && refused.isOutage(), Optional.empty());
    }

    public static boolean isNotFound(Throwable failure) {
        return failure instanceof Refused refused && refused.status == 404;
    }

    /** For an answer that is no page. */
    public ResponseStatusException asProblem() {
        return new ResponseStatusException(HttpStatusCode.valueOf(status), detail());
    }

    public int status() {
        return status;
    }

    public String detail() {
        return String.valueOf(getMessage());
    }

    public List<Violation> violations() {
        return violations;
    }

    public boolean isOutage() {
        return status >= 500;
    }
}
