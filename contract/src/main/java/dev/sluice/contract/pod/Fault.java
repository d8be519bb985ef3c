package dev.sluice.contract.pod;

/**
 * Why a pod doesn't become ready.
 *
 * @param reason one word for a condition, Knative's or Kubernetes' own: {@code ExitCode3}, {@code ImagePullBackOff}
 * @param message for a person; for a crash, with the exit code and the termination message
 */
public record Fault(Kind kind, String reason, String message) {
    /** From outside a pod, an app that listens on loopback alone looks just like one that is still starting. */
    public static final String HOW_TO_LISTEN =
            "In a container, the app must listen on $PORT at 0.0.0.0, not only at 127.0.0.1.";

    /** Causes that call for different cures. */
    public enum Kind {
        /** A container exited, and has not been ready since. */
        CRASH,
        /** An image can't be pulled. */
        PULL,
        /** A container can't be made or started: a missing Secret, ConfigMap or command. */
        CONFIG,
        /** No node has room. Passes by itself where the cluster grows. */
        UNSCHEDULABLE,
        /** The cluster refused to create the pod: a quota, an admission policy, a missing namespace. */
        REFUSED,
        /** This runtime can never run the template, so nobody should wait for it. */
        UNSUPPORTED,
        /** Not ready within the progress deadline. */
        DEADLINE
    }
}
