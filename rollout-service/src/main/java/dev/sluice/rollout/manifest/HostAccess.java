package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.settings.Settings;
import java.util.List;
import java.util.Set;

/** Refuses what would give a pod its node, unless the operator allows it. */
record HostAccess(Settings.Allow allow) {
    /** What Kubernetes' baseline Pod Security Standard lets a container add. */
    private static final Set<String> HARMLESS_CAPABILITIES = Set.of(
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

    void check(Field spec) {
        for (String namespace : List.of("hostNetwork", "hostPID", "hostIPC")) {
            guard(spec.get(namespace), spec.get(namespace).flag() && !allow.hostNamespaces(), "host-namespaces");
        }
        for (Field volume : spec.get("volumes").items()) {
            guard(volume.get("hostPath"), volume.get("hostPath").present() && !allow.hostPath(), "host-path");
        }
        if (!allow.privileged()) {
            checkUnprivileged(spec.get("securityContext"));
            PodRules.allContainers(spec).forEach(container -> checkUnprivileged(container.get("securityContext")));
        }
    }

    private static void checkUnprivileged(Field context) {
        for (Field privilege :
                List.of(context.get("privileged"), context.get("windowsOptions").get("hostProcess"))) {
            guard(privilege, privilege.flag(), "privileged");
        }
        guard(context.get("procMount"), context.get("procMount").text().equals("Unmasked"), "privileged");
        for (Field capability : context.get("capabilities").get("add").items()) {
            guard(capability, !HARMLESS_CAPABILITIES.contains(capability.text()), "privileged");
        }
    }

    private static void guard(Field field, boolean refused, String setting) {
        field.refuseIf(
                refused,
                "gives the pod access to its node; remove it, or ask the operator to set sluice.allow." + setting);
    }
}
