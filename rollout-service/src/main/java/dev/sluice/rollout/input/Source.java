package dev.sluice.rollout.input;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/**
 * The document that fields came from, which turns a complaint into a violation with a path and a line.
 *
 * @param root absent for values that came from no file
 */
record Source(int document, @Nullable Node root, Violations violations) {
    private static final Pattern PLAIN_KEY = Pattern.compile("[\\w-]+");

    /** Each step is a key or an index. */
    void refuse(List<Object> steps, String message) {
        violations.add(violation(steps, message));
    }

    Violation violation(List<Object> steps, String message) {
        var path = new StringBuilder();
        for (Object step : steps) {
            if (step instanceof String key && PLAIN_KEY.matcher(key).matches()) {
                path.append(path.isEmpty() ? "" : ".").append(key);
            } else {
                path.append('[').append(step).append(']');
            }
        }
        return new Violation(document, root == null ? 0 : line(root, lineOf(root), steps), path.toString(), message);
    }

    static int lineOf(Node node) {
        return node.getStartMark().getLine() + 1;
    }

    /** The line of a missing field is that of its nearest parent. */
    private static int line(Node node, int line, List<Object> steps) {
        if (steps.isEmpty()) {
            return line;
        }
        List<Object> rest = steps.subList(1, steps.size());
        if (node instanceof SequenceNode list && steps.get(0) instanceof Integer index) {
            Node item = list.getValue().get(index);
            return line(item, lineOf(item), rest);
        }
        if (node instanceof MappingNode map) {
            for (NodeTuple entry : map.getValue()) {
                if (entry.getKeyNode() instanceof ScalarNode key
                        && key.getValue().equals(steps.get(0))) {
                    return line(entry.getValueNode(), lineOf(key), rest);
                }
            }
        }
        return line;
    }
}
