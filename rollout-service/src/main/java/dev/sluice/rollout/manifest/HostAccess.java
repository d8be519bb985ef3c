package dev.sluice.rollout.manifest;

import dev.sluice.contract.pod.Capabilities;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.settings.Settings;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Refuses what Kubernetes' baseline Pod Security Standard does, unless the operator allows it. Host ports, hooks and
 * probes of other hosts are on that list too, and are refused for everyone by {@link ContainerRules} and {@link
 * ProbeRules}.
 */
record HostAccess(Settings.Allow allow) {
    private static final Set<String> SAFE_SYSCTLS = Set.of(
            "kernel.shm_rmid_forced",
            "net.ipv4.ip_local_port_range",
            "net.ipv4.ip_local_reserved_ports",
            "net.ipv4.ip_unprivileged_port_start",
            "net.ipv4.ping_group_range",
            "net.ipv4.tcp_fin_timeout",
            "net.ipv4.tcp_keepalive_intvl",
            "net.ipv4.tcp_keepalive_probes",
            "net.ipv4.tcp_keepalive_time",
            "net.ipv4.tcp_rmem",
            "net.ipv4.tcp_syncookies",
            "net.ipv4.tcp_wmem");
    private static final Set<String> CONFINING_PROFILES = Set.of("RuntimeDefault", "Localhost");
    private static final Set<String> CONFINING_SELINUX_TYPES =
            Set.of("container_t", "container_init_t", "container_kvm_t", "container_engine_t");

    /** How AppArmor and seccomp profiles were chosen before they had fields. */
    private static final Pattern PROFILE_ANNOTATION = Pattern.compile(
            "(container\\.)?(apparmor\\.security\\.beta|seccomp\\.security\\.alpha)\\.kubernetes\\.io/.*");

    private static final Pattern CONFINING_ANNOTATION = Pattern.compile("((runtime|docker)/default|localhost/.*)?");

    void check(Field template) {
        Field spec = template.get("spec");
        for (String namespace : List.of("hostNetwork", "hostPID", "hostIPC")) {
            guard(spec.get(namespace), spec.get(namespace).flag() && !allow.hostNamespaces(), "host-namespaces");
        }
        for (Field volume : spec.get("volumes").items()) {
            guard(volume.get("hostPath"), volume.get("hostPath").present() && !allow.hostPath(), "host-path");
        }
        if (!allow.privileged()) {
            for (Field annotation : template.get("metadata").get("annotations").entries()) {
                guard(
                        annotation,
                        PROFILE_ANNOTATION.matcher(annotation.key()).matches()
                                && !CONFINING_ANNOTATION
                                        .matcher(annotation.text())
                                        .matches(),
                        "privileged");
            }
            checkUnprivileged(spec.get("securityContext"));
            PodRules.allContainers(spec).forEach(container -> checkUnprivileged(container.get("securityContext")));
        }
    }

    private static void checkUnprivileged(Field context) {
        for (Field privilege :
                List.of(context.get("privileged"), context.get("windowsOptions").get("hostProcess"))) {
            guard(privilege, privilege.flag(), "privileged");
        }
        only(Set.of("Default"), context.get("procMount"));
        context.get("capabilities").get("add").items().forEach(capability -> only(Capabilities.HARMLESS, capability));
        context.get("sysctls").items().forEach(sysctl -> only(SAFE_SYSCTLS, sysctl.get("name")));
        only(CONFINING_PROFILES, context.get("seccompProfile").get("type"));
        only(CONFINING_PROFILES, context.get("appArmorProfile").get("type"));
        Field seLinux = context.get("seLinuxOptions");
        only(CONFINING_SELINUX_TYPES, seLinux.get("type"));
        only(Set.of(), seLinux.get("user"));
        only(Set.of(), seLinux.get("role"));
    }

    private static void only(Set<String> harmless, Field field) {
        guard(field, !field.text().isEmpty() && !harmless.contains(field.text()), "privileged");
    }

    private static void guard(Field field, boolean refused, String setting) {
        field.refuseIf(
                refused,
                "gives the pod access to its node; remove it, or ask the operator to set sluice.allow." + setting);
    }
}
