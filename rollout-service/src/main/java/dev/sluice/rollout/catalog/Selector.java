package dev.sluice.rollout.catalog;

import dev.sluice.rollout.input.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Kubernetes label selector, such as {@code team=shop,tier in (web,api),!legacy}. */
public final class Selector {
    private static final String KEY = "([\\w./-]++)";
    private static final Pattern REQUIREMENT = Pattern.compile("\\s*+(?:!\\s*+" + KEY + "|" + KEY
            + "(?:\\s*+(==?|!=)\\s*+([\\w.-]*+)|\\s++(in|notin)\\s*+\\(([\\w.,\\s-]*+)\\))?)\\s*+(?:,|$)");

    /** With no values, any value will do. */
    private record Requirement(String key, Set<String> values, boolean negated) {
        boolean matches(Map<String, String> labels) {
            String value = labels.get(key);
            return negated != (value != null && (values.isEmpty() || values.contains(value)));
        }
    }

    private final List<Requirement> requirements = new ArrayList<>();

    public Selector(String text) {
        Matcher next = REQUIREMENT.matcher(text);
        for (int read = 0; read < text.length(); read = next.end()) {
            if (!next.region(read, text.length()).lookingAt()) {
                throw Refusal.badRequest("labelSelector can't be read from '" + text.substring(read)
                        + "'. Join these by commas: key=value, key!=value, key in (a,b), key notin (a,b), key, !key.");
            }
            requirements.add(requirement(next));
        }
    }

    public boolean matches(Map<String, String> labels) {
        return requirements.stream().allMatch(requirement -> requirement.matches(labels));
    }

    /** The terms that an index files these labels under. */
    static Stream<String> terms(Map<String, String> labels) {
        return labels.entrySet().stream()
                .flatMap(label -> Stream.of(label.getKey(), label.getKey() + "=" + label.getValue()));
    }

    /** Lists of terms. Whatever matches is filed under one term of each list. */
    Stream<List<String>> terms() {
        return requirements.stream()
                .filter(requirement -> !requirement.negated)
                .map(requirement -> requirement.values.isEmpty()
                        ? List.of(requirement.key)
                        : requirement.values.stream()
                                .map(value -> requirement.key + "=" + value)
                                .toList());
    }

    private static Requirement requirement(Matcher found) {
        if (found.group(1) != null) {
            return new Requirement(found.group(1), Set.of(), true);
        }
        if (found.group(3) != null) {
            return new Requirement(
                    found.group(2), Set.of(found.group(4)), found.group(3).equals("!="));
        }
        if (found.group(5) != null) {
            return new Requirement(
                    found.group(2),
                    Set.copyOf(List.of(found.group(6).strip().split("\\s*,\\s*", -1))),
                    found.group(5).equals("notin"));
        }
        return new Requirement(found.group(2), Set.of(), false);
    }
}
