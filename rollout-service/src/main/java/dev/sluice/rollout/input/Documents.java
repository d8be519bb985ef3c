package dev.sluice.rollout.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.scanner.ScannerImpl;

/**
 * Reads the documents of a YAML or JSON file into maps, lists and text.
 *
 * <p>Every scalar stays the text that was typed, and the field that it is in decides its type later. So quotes never
 * matter, and {@code 1.10} or {@code no} reach an environment variable as they were written.
 */
public final class Documents {
    public static final int LARGEST_FILE = 1 << 20;

    private static final int DEEPEST = 50;
    private static final int MOST_ALIASES = 5_000;
    private static final int LONGEST_KEY = 512;

    static {
        // The one escape of JSON that YAML 1.1 lacks.
        ScannerImpl.ESCAPE_REPLACEMENTS.put('/', "/");
    }

    /** Characters that the file may still expand to, which is what stops aliases of aliases. */
    private int budget = 2 * LARGEST_FILE;

    private Documents() {}

    /** The documents that aren't empty. What is found wrong with their fields later goes to {@code violations}. */
    public static List<Field> read(byte[] file, Violations violations) {
        var options = new LoaderOptions();
        options.setNestingDepthLimit(DEEPEST);
        options.setMaxAliasesForCollections(MOST_ALIASES);
        var reader = new Documents();
        List<Field> documents = new ArrayList<>();
        try {
            for (Node root :
                    new Yaml(options).composeAll(new UnicodeReader(new ByteArrayInputStream(JsonAsYaml.of(file))))) {
                Object value = reader.value(root, 0);
                if (value != null) {
                    documents.add(new Field(new Source(documents.size() + 1, root, violations), List.of(), value));
                }
            }
        } catch (MarkedYAMLException e) {
            Mark mark = e.getProblemMark();
            throw Refusal.badRequest("line %d, column %d: not valid YAML or JSON: %s. %s"
                    .formatted(mark.getLine() + 1, mark.getColumn() + 1, e.getProblem(), advice(file, mark.getLine())));
        } catch (YAMLException e) {
            throw Refusal.badRequest(
                    e.getCause() instanceof CharacterCodingException
                            ? "The body is not UTF-8 text. Save the file as UTF-8."
                            : "The body can't be read as YAML or JSON: " + e.getMessage());
        } catch (NumberFormatException e) {
            throw Refusal.badRequest("The body has a \\U escape that is no character. Write a backslash as \\\\.");
        }
        return documents;
    }

    /** The parser often stumbles a line after the cause, and what was copied from a page looks right. */
    private static String advice(byte[] file, int line) {
        List<String> lines = new String(file, UTF_8).lines().toList();
        for (int suspect = Math.max(0, line - 1); suspect <= line && suspect < lines.size(); suspect++) {
            if (lines.get(suspect).startsWith("```")) {
                return "Remove the lines with ```, which belong to the page that this was copied from.";
            }
            if (lines.get(suspect).contains("\u00a0")) {
                return "Line " + (suspect + 1) + " has a no-break space (U+00A0). Type a plain one in its place.";
            }
        }
        return lines.size() == 1
                ? "With curl, send a file by --data-binary, since -d drops its line breaks."
                : "Check this line and the one above: spaces to indent, a plain space after each colon, '#' before a comment.";
    }

    private @Nullable Object value(Node node, int depth) {
        budget -= node instanceof ScalarNode scalar ? scalar.getValue().length() + 1 : 1;
        if (budget < 0 || depth > DEEPEST) {
            throw refusal(node, "aliases expand past 2 MiB or " + DEEPEST + " levels; write the values out");
        }
        if (node instanceof MappingNode map) {
            return entries(map, depth + 1);
        }
        if (node instanceof SequenceNode list) {
            List<@Nullable Object> items = new ArrayList<>();
            list.getValue().forEach(item -> items.add(value(item, depth + 1)));
            return items;
        }
        String text = ((ScalarNode) node).getValue();
        // It has no form in UTF-8, and would be stored as a question mark.
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw refusal(node, "an escape from \\uD800 to \\uDFFF is half a character; add its other half");
        }
        return node.getTag().equals(Tag.NULL) ? null : text;
    }

    private Map<Object, @Nullable Object> entries(MappingNode map, int depth) {
        Map<Object, @Nullable Object> entries = new LinkedHashMap<>();
        Set<String> written = new HashSet<>();
        for (NodeTuple entry : map.getValue()) {
            Node keyNode = entry.getKeyNode();
            if (!(value(keyNode, depth) instanceof String key) || key.length() > LONGEST_KEY) {
                throw refusal(keyNode, "a key must be short text. If this is a {{ placeholder }}, fill it in first");
            }
            Object value = value(entry.getValueNode(), depth);
            if (keyNode.getTag().equals(Tag.MERGE)) {
                merge(value, entries, keyNode);
            } else if (written.add(key)) {
                entries.put(key, value);
            } else {
                throw refusal(keyNode, "'" + key + "' appears twice; remove one, or put '---' between two services");
            }
        }
        return entries;
    }

    private static void merge(@Nullable Object merged, Map<Object, @Nullable Object> into, Node at) {
        if (merged instanceof Map<?, ?> map) {
            map.forEach(into::putIfAbsent);
        } else if (merged instanceof List<?> maps) {
            maps.forEach(map -> merge(map, into, at));
        } else {
            throw refusal(at, "'<<' merges only maps");
        }
    }

    private static Refusal refusal(Node at, String message) {
        return Refusal.badRequest("line " + Source.lineOf(at) + ": " + message);
    }
}
