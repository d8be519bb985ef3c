package dev.sluice.gateway.cluster;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** The runtime gave no answer, so the command may or may not have been carried out. Every command can be repeated. */
public final class RuntimeUnreachable extends ResponseStatusException {
    public RuntimeUnreachable(String detail, Throwable cause) {
        super(HttpStatus.SERVICE_UNAVAILABLE, detail, cause);
    }
}
