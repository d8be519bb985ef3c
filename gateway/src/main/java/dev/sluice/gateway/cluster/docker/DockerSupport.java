package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.model.Capability;
import dev.sluice.contract.pod.Capabilities;
import dev.sluice.contract.pod.Fault;
import dev.sluice.gateway.cluster.kubelet.Refusals;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.lang3.EnumUtils;
import tools.jackson.databind.JsonNode;

/**
 * Finds what in a pod spec Docker can't honour, or the operator doesn't allow. The rollout service checks the latter
 * when a service is applied. It is checked again here, for revisions that were stored under other settings: an engine
 * has no admission control of its own.
 */
final class DockerSupport {
    /** The settings {@code sluice.allow.*}. Each lets whoever can deploy take the machine over. */
    record Allow(boolean privileged, boolean hostPath, boolean hostNamespaces) {}

    private static final Set<String> POD_FIELDS =
            Set.of("volumes", "securityContext", "hostAliases", "hostNetwork", "hostPID", "hostIPC");
    private static final Set<String> POD_SECURITY = Set.of(
            "runAsUser",
            "runAsGroup",
            "runAsNonRoot",
            "seccompProfile",
            "supplementalGroups",
            "fsGroup",
            "fsGroupChangePolicy");
    private static final Set<String> CONTAINER_SECURITY = Set.of(
            "runAsUser",
            "runAsGroup",
            "runAsNonRoot",
            "seccompProfile",
            "readOnlyRootFilesystem",
            "allowPrivilegeEscalation",
            "capabilities",
            "privileged");

    private final JsonNode spec;
    private final Allow allow;
    private final Refusals refusals = new Refusals("Docker");

    DockerSupport(JsonNode spec, Allow allow) {
        this.spec = spec;
        this.allow = allow;
    }

    Optional<Fault> refusal() {
        refusals.checkContainers(spec, Set.of("volumeMounts", "securityContext"), this::checkContainer);
        refusals.checkPod(spec, POD_FIELDS);
        refusals.checkFields(spec.path("securityContext"), "the pod", "securityContext.", POD_SECURITY);
        for (String namespace : List.of("hostNetwork", "hostPID", "hostIPC")) {
            if (Refusals.isSet(spec.path(namespace)) && !allow.hostNamespaces()) {
                forbid("the pod", namespace, "host-namespaces");
            }
        }
        spec.path("volumes").forEach(this::checkVolume);
        if (spec.path("volumes").size() > PauseImage.MOST_VOLUMES) {
            refusals.add("the pod has more than " + PauseImage.MOST_VOLUMES + " volumes");
        }
        return refusals.fault("This Sluice runs containers on Docker");
    }

    private void checkContainer(JsonNode container, String subject) {
        if (container.path("image").asString("").equals("process")) {
            refusals.add(subject + " has 'image: process', which needs the process runtime (here, name an image)");
        }
        JsonNode resources = container.path("resources");
        refusals.checkFields(resources, subject, "resources.", Set.of("limits", "requests"));
        refusals.checkFields(resources.path("limits"), subject, "resources.limits.", Set.of("cpu", "memory"));
        refusals.checkFields(
                resources.path("requests"),
                subject,
                "resources.requests.",
                Set.of("cpu", "memory", "ephemeral-storage"));
        for (JsonNode mount : container.path("volumeMounts")) {
            refusals.checkFields(mount, subject, "volumeMounts.", Set.of("name", "mountPath", "readOnly"));
        }
        refusals.checkFields(container.path("securityContext"), subject, "securityContext.", CONTAINER_SECURITY);
        checkPrivileges(new SecurityContext(spec, container), subject);
    }

    private void checkPrivileges(SecurityContext context, String subject) {
        if (!Set.of("RuntimeDefault", "Unconfined").contains(context.seccomp())) {
            refusals.cannotHonour(subject, "a seccompProfile of type " + context.seccomp());
        }
        for (String change : List.of("add", "drop")) {
            context.capabilities(change).stream()
                    .filter(name -> !EnumUtils.isValidEnum(Capability.class, name))
                    .forEach(name -> refusals.cannotHonour(subject, "the capability " + name));
        }
        if (allow.privileged()) {
            return;
        }
        if (context.isPrivileged()) {
            forbid(subject, "privileged", "privileged");
        }
        if (context.seccomp().equals("Unconfined")) {
            forbid(subject, "an Unconfined seccompProfile", "privileged");
        }
        context.capabilities("add").stream()
                .filter(name -> !Capabilities.HARMLESS.contains(name))
                .forEach(name -> forbid(subject, "the capability " + name, "privileged"));
    }

    private void checkVolume(JsonNode volume) {
        String subject = "volume '" + volume.path("name").asString("") + "'";
        // Even an empty source counts, or it would pass for an emptyDir.
        volume.propertyNames().stream()
                .filter(field -> !Set.of("name", "emptyDir", "hostPath").contains(field))
                .forEach(source -> refusals.cannotHonour(subject, source));
        if (!Volumes.isInMemory(volume)) {
            refusals.checkFields(volume.path("emptyDir"), subject, "emptyDir.", Set.of());
        }
        if (volume.hasNonNull("hostPath") && !allow.hostPath()) {
            forbid(subject, "hostPath", "host-path");
        }
        String type = volume.at("/hostPath/type").asString("");
        if (type.endsWith("OrCreate")) {
            refusals.cannotHonour(subject, "the hostPath type " + type);
        }
    }

    private void forbid(String subject, String what, String setting) {
        refusals.add(subject + " sets " + what + ", which needs the operator's sluice.allow." + setting);
    }
}
