package dev.sluice.rollout.manifest;

import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Shape;
import dev.sluice.rollout.input.Spelling;
import io.fabric8.kubernetes.api.model.Quantity;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks one container and writes its defaults in. */
public final class ContainerRules {
    public static final int USUAL_PORT = 8080;

    private static final Set<Integer> RESERVED_PORTS = Set.of(8008, 8012, 8013, 8022, 9090, 9091);
    private static final Set<String> RESERVED_VARIABLES = Set.of("K_SERVICE", "K_CONFIGURATION", "K_REVISION");
    private static final Map<String, String> NEVER = Map.of(
            "lifecycle", "Sluice drains a pod before it sends SIGTERM, so remove the hooks and clean up on that signal",
            "stdin", "a service has no terminal, so remove it",
            "stdinOnce", "a service has no terminal, so remove it",
            "tty", "a service has no terminal, so remove it");
    private static final Map<String, String> NEVER_IN_A_PORT = Map.of(
            "hostPort", "requests come through the activator, so remove it",
            "hostIP", "requests come through the activator, so remove it");

    private ContainerRules() {}

    static void checkAndDefault(Field container, boolean serving) {
        PodRules.refuseAll(container, NEVER);
        checkImage(container);
        container.get("imagePullPolicy").oneOf("Always", "IfNotPresent", "Never");
        container.get("terminationMessagePolicy").oneOf("File", "FallbackToLogsOnError");
        container.get("env").items().forEach(variable -> checkVariable(variable, serving));
        checkResources(container);
        Field ports = container.get("ports");
        ports.refuseIf(
                ports.items().size() > (serving ? 1 : 0),
                "a pod declares one port, the one that takes requests; remove the others");
        ports.items().forEach(ContainerRules::checkAndDefaultPort);
        ProbeRules.checkAndDefault(container, serving);
    }

    /** Also run on an empty container at start, which checks the cluster's values. */
    public static void defaultResources(Field container, Field cluster) {
        for (String resource : List.of("cpu", "memory", "ephemeral-storage")) {
            for (String bound : List.of("request", "limit")) {
                Field usual = cluster.get("revision-" + resource + "-" + bound);
                if (!usual.text().isEmpty()) {
                    Shape.conform(usual, Quantity.class);
                    container.open("resources").open(bound + "s").map().putIfAbsent(resource, usual.text());
                }
            }
        }
    }

    private static void checkImage(Field container) {
        Field image = container.get("image");
        if (image.text().isEmpty()) {
            image.refuse("is required; name an image, or write 'image: process' with a command");
        } else if (image.text().equals(Template.PROCESS)) {
            container
                    .get("command")
                    .refuseIf(
                            !container.get("command").present(),
                            "is required with 'image: process'; write it as a list, such as [java, App.java]");
        } else {
            image.refuseIf(
                    !Image.wellFormed(image.text()),
                    "must be an image such as example.com/shop:1.2, with the repository in lower case, not "
                            + image.quoted());
        }
    }

    private static void checkVariable(Field variable, boolean serving) {
        Field name = variable.get("name");
        name.refuseIf(name.text().isEmpty(), "is required");
        name.refuseIf(name.text().contains("="), "can't hold '='; put the value under 'value'");
        name.refuseIf(RESERVED_VARIABLES.contains(name.text()), name.quoted() + " is set by Sluice; remove it");
        name.refuseIf(
                serving && name.text().equals("PORT"),
                "'PORT' is set by Sluice; choose it with ports[0].containerPort");
        Field from = variable.get("valueFrom");
        from.refuseIf(
                from.present() && !variable.get("value").text().isEmpty(),
                "can't stand beside a value; remove one of the two");
    }

    private static void checkResources(Field container) {
        if (container.get("resources").entries().isEmpty()) {
            container.map().remove("resources");
        }
        for (String bound : List.of("requests", "limits")) {
            for (Field resource : container.get("resources").get(bound).entries()) {
                List<String> known = List.of("cpu", "memory", "ephemeral-storage");
                String name = resource.key();
                if (!known.contains(name) && !name.contains("/") && !name.startsWith("hugepages-")) {
                    resource.refuse("is not a resource (a device has a prefix, as in example.com/gpu); "
                            + Spelling.advice(name, known));
                }
            }
        }
    }

    private static void checkAndDefaultPort(Field port) {
        PodRules.refuseAll(port, NEVER_IN_A_PORT);
        port.get("name").oneOf("http1", "h2c");
        port.get("protocol").oneOf("TCP");
        int number = port.get("containerPort").whole(0, 65_535);
        port.get("containerPort")
                .refuseIf(RESERVED_PORTS.contains(number), number + " is reserved by Knative; choose another port");
        port.map().put("containerPort", number == 0 ? USUAL_PORT : number);
        port.map().put("protocol", "TCP");
    }
}
