package dev.sluice.contract;

import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.representer.Representer;

/** Writes YAML for people to read, edit and send back. */
public final class YamlText {
    private YamlText() {}

    /** @param value maps, lists and scalars */
    public static String of(Object value) {
        var options = new DumperOptions();
        options.setDefaultFlowStyle(DumperOptions.FlowStyle.BLOCK);
        options.setSplitLines(false);
        options.setNonPrintableStyle(DumperOptions.NonPrintableStyle.ESCAPE);
        return new Yaml(new Escaping(options), options).dump(value);
    }

    /** SnakeYAML writes U+0085 as it is, and reads it back as a line feed. */
    private static final class Escaping extends Representer {
        Escaping(DumperOptions options) {
            super(options);
        }

        @Override
        protected Node representScalar(Tag tag, String text, DumperOptions.ScalarStyle style) {
            return super.representScalar(
                    tag, text, text.indexOf(0x85) < 0 ? style : DumperOptions.ScalarStyle.DOUBLE_QUOTED);
        }
    }
}
