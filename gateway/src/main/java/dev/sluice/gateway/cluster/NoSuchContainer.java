package dev.sluice.gateway.cluster;

import java.util.List;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Someone asked for the log of a container that the pod doesn't have. */
public final class NoSuchContainer extends ResponseStatusException {
    public NoSuchContainer(String pod, String container, List<String> containers) {
        super(
                HttpStatus.NOT_FOUND,
                "Pod %s has no container '%s'. It has: %s.".formatted(pod, container, String.join(", ", containers)));
    }
}
