package dev.sluice.cli.view;

import dev.sluice.cli.api.Service;
import dev.sluice.cli.terminal.Line;
import dev.sluice.cli.terminal.Tone;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** The fields in which two states of a service differ, defaults included. */
public final class Changes {
    private Changes() {}

    public static List<Line> between(Service before, Service after) {
        Map<String, String> old = fields(before);
        Map<String, String> next = fields(after);
        Set<String> paths = new LinkedHashSet<>(old.keySet());
        paths.addAll(next.keySet());
        List<Line> lines = new ArrayList<>();
        for (String path : paths) {
            String was = old.get(path);
            String is = next.get(path);
            if (was != null && !was.equals(is)) {
                lines.add(Line.of(Tone.BAD, "  - " + path + ": " + was));
            }
            if (is != null && !is.equals(was)) {
                lines.add(Line.of(Tone.GOOD, "  + " + path + ": " + is));
            }
        }
        return lines;
    }

    private static Map<String, String> fields(Service service) {
        Map<String, String> fields = new LinkedHashMap<>();
        collect("metadata.labels", service.json().at("/metadata/labels"), fields);
        collect("metadata.annotations", service.json().at("/metadata/annotations"), fields);
        collect("spec", service.json().path("spec"), fields);
        fields.remove("metadata.annotations[serving.knative.dev/lastModifier]");
        return fields;
    }

    private static void collect(String path, JsonNode value, Map<String, String> fields) {
        if (value.isObject()) {
            value.forEachEntry((key, child) ->
                    collect(path + (key.matches("[\\w-]+") ? "." + key : "[" + key + "]"), child, fields));
        } else if (value.isArray()) {
            for (int i = 0; i < value.size(); i++) {
                collect(path + "[" + i + "]", value.path(i), fields);
            }
        } else if (!value.isMissingNode()) {
            fields.put(path, value.toString());
        }
    }
}
