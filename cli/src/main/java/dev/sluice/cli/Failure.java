package dev.sluice.cli;

import org.jspecify.annotations.Nullable;

/** Something that the user can mend. The message is all that they see, so it names the cause and the cure. */
public class Failure extends RuntimeException {
    public Failure(String message) {
        super(message);
    }

    public Failure(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    public String explanation() {
        return String.valueOf(getMessage());
    }
}
