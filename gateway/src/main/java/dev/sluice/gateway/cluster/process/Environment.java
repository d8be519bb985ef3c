package dev.sluice.gateway.cluster.process;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** The variables of one container. */
final class Environment {
    /** What {@code valueFrom.fieldRef} can name. */
    static final Map<String, Function<PodRecord.Identity, String>> FIELDS = Map.of(
            "metadata.name", PodRecord.Identity::name,
            "metadata.namespace", pod -> pod.revision().namespace(),
            "metadata.uid", PodRecord.Identity::uid,
            "status.podIP", pod -> Machine.IP,
            "status.hostIP", pod -> Machine.IP);

    /** What stands in for an image's variables. All else of the gateway's stays with it, Sluice's tokens above all. */
    private static final Set<String> INHERITED =
            Set.of("PATH", "HOME", "USER", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "JAVA_HOME");

    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

    private final Map<String, String> declared = new HashMap<>();

    Environment(PodRecord.Identity pod, JsonNode container) {
        declared.put("HOSTNAME", pod.name());
        if (container.path("name").asString("").equals(pod.template().servingContainer())) {
            declared.put("PORT", Integer.toString(pod.port()));
        }
        for (JsonNode variable : container.path("env")) {
            String field = variable.at("/valueFrom/fieldRef/fieldPath").asString("");
            declared.put(
                    variable.path("name").asString(""),
                    field.isEmpty()
                            ? expand(variable.path("value").asString(""))
                            : requireNonNull(FIELDS.get(field)).apply(pod));
        }
    }

    Map<String, String> variables() {
        Map<String, String> all = new HashMap<>(System.getenv());
        all.keySet().retainAll(INHERITED);
        // So that `java` is found on a machine that has it only under JAVA_HOME.
        all.merge("PATH", Path.of(System.getProperty("java.home"), "bin").toString(), (path, jdk) -> path + ":" + jdk);
        all.putAll(declared);
        return all;
    }

    List<String> expand(List<String> words) {
        return words.stream().map(this::expand).toList();
    }

    /** As in Kubernetes: {@code $(NAME)} is an earlier variable's value, or stays if there is none; {@code $$} is $. */
    private String expand(String text) {
        return REFERENCE
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        match.group(1) == null ? "$" : declared.getOrDefault(match.group(1), match.group())));
    }
}
