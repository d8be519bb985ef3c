package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Checks {@code spec.template.spec} and writes its defaults in. Fields that no rule names pass through. */
public final class PodRules {
    private static final Map<String, String> NEVER = Map.of(
            "terminationGracePeriodSeconds", "a pod may drain for timeoutSeconds, so set that",
            "restartPolicy", "a service's containers always restart, so remove it",
            "activeDeadlineSeconds", "a pod lives as long as its traffic, so remove it",
            "nodeName", "use nodeSelector or affinity",
            "ephemeralContainers", "add them to a running pod with kubectl debug");

    private final ClusterDefaults defaults;

    PodRules(ClusterDefaults defaults) {
        this.defaults = defaults;
    }

    /** The container that takes requests: the one with a port, or else the first. */
    public static Field servingContainer(Field spec) {
        List<Field> containers = spec.get("containers").items();
        return containers.stream()
                .filter(container -> container.get("ports").present())
                .findFirst()
                .orElse(containers.get(0));
    }

    /** Init containers first. */
    public static List<Field> allContainers(Field spec) {
        return Stream.of("initContainers", "containers")
                .flatMap(list -> spec.get(list).items().stream())
                .toList();
    }

    /** The limits on requests, which are also how the cluster's defaults for them get checked. */
    public static void checkAndDefaultLimits(Field spec, Field cluster) {
        int mostConcurrency = cluster.get("container-concurrency-max-limit").whole(1, Integer.MAX_VALUE);
        int longest = cluster.get("max-revision-timeout-seconds").whole(1, Integer.MAX_VALUE);
        spec.map()
                .put(
                        "containerConcurrency",
                        spec.get("containerConcurrency")
                                .or(cluster.get("container-concurrency"))
                                .whole(0, mostConcurrency));
        int timeout = spec.get("timeoutSeconds").whole(0, longest);
        spec.map()
                .put(
                        "timeoutSeconds",
                        timeout > 0
                                ? timeout
                                : cluster.get("revision-timeout-seconds").whole(1, longest));
        // Both are off unless someone asks, so that raising timeoutSeconds alone is enough.
        defaultTimeout(spec, "responseStartTimeoutSeconds", cluster.get("revision-response-start-timeout-seconds"));
        defaultTimeout(spec, "idleTimeoutSeconds", cluster.get("revision-idle-timeout-seconds"));
        spec.map()
                .putIfAbsent(
                        "enableServiceLinks",
                        cluster.get("enable-service-links").flag());
    }

    void checkAndDefault(Field spec) {
        Field cluster = defaults.configMap("defaults");
        checkAndDefaultLimits(spec, cluster);
        refuseAll(spec, NEVER);
        Stream.of("serviceAccountName", "serviceAccount", "runtimeClassName", "priorityClassName")
                .map(spec::get)
                .forEach(Names::checkReference);
        Stream.concat(Stream.of(spec), allContainers(spec).stream()).forEach(PodRules::checkUserAndGroups);
        List<Field> containers = spec.get("containers").items();
        if (containers.isEmpty()) {
            spec.get("containers").refuse("is required; list a container with its image");
            return;
        }
        nameContainers(spec);
        Field serving = servingContainer(spec);
        for (Field container : allContainers(spec)) {
            ContainerRules.checkAndDefault(container, container.value() == serving.value());
        }
        spec.get("initContainers").items().forEach(PodRules::checkInitContainer);
        for (Field container : containers) {
            ContainerRules.defaultResources(container, cluster);
            container
                    .get("restartPolicy")
                    .refuseIf(container.get("restartPolicy").present(), "is for init containers only; remove it");
        }
        spec.get("containers")
                .refuseIf(
                        containers.size() > 1 && !serving.get("ports").present(),
                        "with several containers, give the one that takes requests a port");
        VolumeRules.checkAndDefault(spec);
    }

    static void refuseAll(Field parent, Map<String, String> adviceByField) {
        adviceByField.forEach((name, advice) -> {
            Field field = parent.get(name);
            field.refuseIf(field.present() && !Boolean.FALSE.equals(field.value()), "can't be honoured; " + advice);
        });
    }

    private static void checkUserAndGroups(Field podOrContainer) {
        Field security = podOrContainer.get("securityContext");
        Stream.concat(
                        Stream.of("runAsUser", "runAsGroup", "fsGroup").map(security::get),
                        security.get("supplementalGroups").items().stream())
                .forEach(id -> id.whole(0, Integer.MAX_VALUE));
    }

    private static void checkInitContainer(Field container) {
        boolean sidecar = container.get("restartPolicy").oneOf("Always").equals("Always");
        for (String kind : ProbeRules.PROBES) {
            Field probe = container.get(kind);
            probe.refuseIf(
                    probe.present() && !sidecar,
                    "has no effect on a container that runs to its end; remove it, or set 'restartPolicy: Always'");
        }
    }

    private static void defaultTimeout(Field spec, String name, Field usual) {
        int seconds = spec.get(name).or(usual).whole(0, Integer.MAX_VALUE);
        if (seconds > 0) {
            spec.map().put(name, seconds);
        } else {
            spec.map().remove(name);
        }
    }

    private static void nameContainers(Field spec) {
        Set<String> taken = new HashSet<>();
        for (Field container : allContainers(spec)) {
            Field name = container.get("name");
            if (!name.text().isEmpty()) {
                Names.checkName(name);
                name.refuseIf(name.text().equals("queue-proxy"), "is reserved by Knative; choose another name");
                name.refuseIf(
                        !taken.add(name.text()), name.quoted() + " is used twice; give each container its own name");
            }
        }
        nameTheRest(spec.get("containers").items(), "user-container", taken);
        nameTheRest(spec.get("initContainers").items(), "init-container", taken);
    }

    private static void nameTheRest(List<Field> containers, String stem, Set<String> taken) {
        int next = 0;
        for (Field container : containers) {
            if (container.get("name").text().isEmpty()) {
                String name = containers.size() == 1 ? stem : stem + "-" + next++;
                while (!taken.add(name)) {
                    name = stem + "-" + next++;
                }
                container.map().put("name", name);
            }
        }
    }
}
