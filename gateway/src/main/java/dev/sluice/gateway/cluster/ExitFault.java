package dev.sluice.gateway.cluster;

import dev.sluice.contract.Decision;
import dev.sluice.contract.pod.Fault;

/** How every runtime words a container that ended or never began. */
@Decision
public final class ExitFault {
    private ExitFault() {}

    /**
     * A crash, under Knative's reason.
     *
     * @param cause what ended it, if it didn't end by itself, such as {@code OOMKilled}; otherwise empty
     * @param lastWords its termination message or the end of its log
     */
    public static Fault crashed(String container, int exitCode, String cause, String lastWords) {
        return new Fault(
                Fault.Kind.CRASH,
                "ExitCode" + exitCode,
                "Container " + container + " exited with code " + exitCode + details(cause, lastWords));
    }

    /** A crash whose exit code nobody saw. */
    public static Fault vanished(String container, String cause, String lastWords) {
        return new Fault(Fault.Kind.CRASH, "Exited", "Container " + container + " exited" + details(cause, lastWords));
    }

    public static Fault unstartable(String container, String reason, String why) {
        return new Fault(Fault.Kind.CONFIG, reason, "Container " + container + " can't be started: " + why);
    }

    private static String details(String cause, String lastWords) {
        return (cause.isEmpty() ? "" : " (" + cause + ")") + (lastWords.isBlank() ? "." : ": " + lastWords.strip());
    }
}
