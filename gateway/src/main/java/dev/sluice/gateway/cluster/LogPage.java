package dev.sluice.gateway.cluster;

import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/**
 * A part of a container's log.
 *
 * @param position where it ends, in words that only its runtime reads
 * @param gap what was written between the position asked for and this text can no longer be had
 */
public record LogPage(String text, String position, boolean gap) {
    /** Refuses a position that is not of the runtime's form. */
    public static String checked(String position, String form) {
        if (!position.matches(form)) {
            throw new ResponseStatusException(
                    HttpStatus.BAD_REQUEST, "after must be the Sluice-Log-Position of an earlier answer.");
        }
        return position;
    }
}
