package dev.sluice.cli;

/** Something that the user can mend. The message is all that they see, so it names the cause and the cure. */
public final class Failure extends RuntimeException {
    public Failure(String message) {
        super(message);
    }

    public Failure(String message, Throwable cause) {
        super(message, cause);
    }
}
