package dev.sluice.rollout.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/**
 * Nearly all JSON is YAML, and means the same. This rewrites the rest, line for line: YAML refuses some characters and
 * takes others for line breaks, allows no tab where it would indent, and wants a colon on its key's line.
 */
final class JsonAsYaml {
    private static final Pattern UNLIKE =
            Pattern.compile("[\\t\\x7f-\\x9f\\u2028\\u2029\\ufffe\\uffff]|\"([ \\t]*+[\\r\\n]\\s*+):");

    private JsonAsYaml() {}

    /** What is not JSON stays as it is. */
    static byte[] of(byte[] file) {
        String text = new String(file, UTF_8);
        Matcher unlike = UNLIKE.matcher(text);
        return unlike.find() && Arrays.equals(text.getBytes(UTF_8), file) && isJson(text)
                ? unlike.replaceAll(JsonAsYaml::replacement).getBytes(UTF_8)
                : file;
    }

    /** In JSON, tabs and line breaks stand only between strings, and the other characters only within them. */
    private static String replacement(MatchResult found) {
        if (found.group(1) != null) {
            return "\":" + found.group(1).replace('\t', ' ');
        }
        char character = found.group().charAt(0);
        return character == '\t' ? " " : Matcher.quoteReplacement("\\u%04x".formatted((int) character));
    }

    private static boolean isJson(String text) {
        try {
            return JsonMapper.shared().readTree(text).isContainer();
        } catch (JacksonException e) {
            return false;
        }
    }
}
