package dev.sluice.cli.terminal;

import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Output for programs. Both escape all but printable ASCII, so they reach a terminal unchanged and harmless. */
public enum Format {
    JSON,
    YAML;

    public String write(JsonNode value) {
        return this == JSON ? json(value) : yaml(value);
    }

    private static String json(JsonNode value) {
        return JsonMapper.shared()
                .writerWithDefaultPrettyPrinter()
                .with(JsonWriteFeature.ESCAPE_NON_ASCII)
                .writeValueAsString(value)
                .replace("\177", "\\u007f");
    }

    private static String yaml(JsonNode value) {
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        options.setAllowUnicode(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(options).dump(JsonMapper.shared().treeToValue(value, Object.class));
    }
}
