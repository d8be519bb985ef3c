package dev.sluice.contract;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class YamlTextTest {
    @ParameterizedTest
    @ValueSource(ints = {'\n', '\r', 0x7f, 0x85, 0x2028, 0x2029})
    void textIsReadBackAsItWas(int character) {
        String text = "a " + Character.toString(character) + " b";

        assertThat(new Yaml().<Object>load(YamlText.of(Map.of(text, text)))).isEqualTo(Map.of(text, text));
    }
}
