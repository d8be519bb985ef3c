package dev.sluice.gateway.admin.dashboard.view;

import static java.util.stream.Collectors.joining;

import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Traffic by revision, laid out along a bar. A revision has the same colour on every page and chart. */
public record Split(List<Part> parts) {
    /** How many the style sheet has. */
    private static final int COLOURS = 6;

    public record Part(String revision, String colour, int from, int percent) {}

    public static Split of(Summary service, Map<String, Integer> percents) {
        List<Part> parts = new ArrayList<>();
        int from = 0;
        for (var share : new TreeMap<>(percents).entrySet()) {
            if (share.getValue() > 0) {
                parts.add(new Part(share.getKey(), colour(service, share.getKey()), from, share.getValue()));
                from += share.getValue();
            }
        }
        return new Split(parts);
    }

    public static String colour(long generation) {
        return "hue-" + generation % COLOURS;
    }

    public static String colour(Summary service, String revision) {
        return service.revision(revision)
                .map(share -> colour(share.generation()))
                .orElse("hue-none");
    }

    /** Without the service's name, which every revision's begins with. */
    public String briefly(Summary service) {
        return words().replace(" to " + service.name() + "-", " to ");
    }

    public String words() {
        return parts.isEmpty()
                ? "No traffic is routed"
                : parts.stream()
                        .map(part -> part.percent + "% to " + part.revision)
                        .collect(joining(", "));
    }
}
