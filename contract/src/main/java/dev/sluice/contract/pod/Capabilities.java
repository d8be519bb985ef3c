package dev.sluice.contract.pod;

import java.util.Set;

/** Linux capabilities, as a container's security context names them. */
public final class Capabilities {
    /** What Kubernetes' baseline Pod Security Standard lets a container add. */
    public static final Set<String> HARMLESS = Set.of(
            "AUDIT_WRITE",
            "CHOWN",
            "DAC_OVERRIDE",
            "FOWNER",
            "FSETID",
            "KILL",
            "MKNOD",
            "NET_BIND_SERVICE",
            "SETFCAP",
            "SETGID",
            "SETPCAP",
            "SETUID",
            "SYS_CHROOT");

    private Capabilities() {}
}
