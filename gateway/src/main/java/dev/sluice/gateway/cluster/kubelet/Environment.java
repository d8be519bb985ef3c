package dev.sluice.gateway.cluster.kubelet;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The variables that a container's spec declares, and those that its pod adds. */
public final class Environment {
    /** What {@code valueFrom.fieldRef} can name. */
    static final Map<String, BiFunction<PodRecord.Identity, Sandbox.Network, String>> FIELDS = Map.of(
            "metadata.name", (pod, network) -> pod.name(),
            "metadata.namespace", (pod, network) -> pod.revision().namespace(),
            "metadata.uid", (pod, network) -> pod.uid(),
            "status.podIP", (pod, network) -> network.podIp(),
            "status.hostIP", (pod, network) -> network.hostIp());

    /** More than Linux lets a program start with. */
    static final long LARGEST = 8 << 20;

    private static final long LONGEST_FIELD = 253;
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\(([^)]*)\\)");

    private final Map<String, String> declared = new HashMap<>();

    Environment(PodRecord.Identity pod, Sandbox.Network network, JsonNode container) {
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
                            : requireNonNull(FIELDS.get(field)).apply(pod, network));
        }
    }

    public Map<String, String> variables() {
        return Map.copyOf(declared);
    }

    public List<String> expand(List<String> words) {
        return words.stream().map(this::expand).toList();
    }

    /** Measures without expanding: a few variables that each repeat the one before would fill the gateway's memory. */
    static boolean fits(JsonNode container) {
        Map<String, Long> lengths = new HashMap<>();
        long total = 0;
        for (JsonNode variable : container.path("env")) {
            long length = variable.has("valueFrom") ? LONGEST_FIELD : longest(variable.path("value"), lengths);
            lengths.put(variable.path("name").asString(""), length);
            total += length;
            if (total > LARGEST) {
                return false;
            }
        }
        // Probes have commands too.
        return Stream.concat(container.findValues("command").stream(), Stream.of(container.path("args")))
                        .flatMap(JsonNode::valueStream)
                        .mapToLong(word -> longest(word, lengths))
                        .sum()
                <= LARGEST - total;
    }

    private static long longest(JsonNode word, Map<String, Long> lengths) {
        String text = word.asString("");
        return text.length()
                + references(text)
                        .results()
                        .filter(match -> match.group(1) != null)
                        .mapToLong(match -> lengths.getOrDefault(match.group(1), LONGEST_FIELD))
                        .sum();
    }

    /** As in Kubernetes: {@code $(NAME)} is an earlier variable's value, or stays if there is none; {@code $$} is $. */
    private String expand(String text) {
        return references(text)
                        .replaceAll(match -> Matcher.quoteReplacement(
                                match.group(1) == null ? "$" : declared.getOrDefault(match.group(1), match.group())))
                + text.substring(text.lastIndexOf(')') + 1).replace("$$", "$");
    }

    /** Up to the last bracket, since each {@code $(} after it would be followed to the end of the text in vain. */
    private static Matcher references(String text) {
        return REFERENCE.matcher(text.substring(0, text.lastIndexOf(')') + 1));
    }
}
