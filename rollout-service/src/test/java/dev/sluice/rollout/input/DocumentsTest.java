package dev.sluice.rollout.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.http.HttpStatus;

class DocumentsTest {
    @ParameterizedTest
    @ValueSource(ints = {0x7f, 0x85, 0x9f, 0x2028, 0x2029, 0xfffe, 0xffff, 0x1f600})
    void aCharacterThatJsonAllowsStaysAsItWasSent(int character) {
        String text = "a " + Character.toString(character) + " b";

        assertThat(read("{\"" + text + "\": \"" + text + "\"}").value()).isEqualTo(Map.of(text, text));
    }

    @Test
    void jsonMayHaveItsBlanksAnywhereAndKeepsItsLines() {
        Field document = read("\t{\"a\"\t\n\t:\t1,\n\"b\": 2}\t");

        assertThat(document.value()).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(document.get("b")
                        .refusal(HttpStatus.CONFLICT, "no")
                        .getBody()
                        .getDetail())
                .startsWith("line 3");
    }

    @Test
    void aTabInYamlStaysATab() {
        assertThat(read("{a: 'b\tc'}").get("a").text()).isEqualTo("b\tc");
    }

    @ParameterizedTest
    @CsvSource({"ud800, half a character", "udc00a, half a character", "UFFFFFFFF, no character"})
    void anEscapeThatIsNoCharacterIsRefused(String escape, String complaint) {
        for (String form : List.of("a: \"\\%s\"", "\"\\%s\": a")) {
            assertThatThrownBy(() -> read(form.formatted(escape)))
                    .isInstanceOf(Refusal.class)
                    .hasMessageContaining(complaint);
        }
    }

    private static Field read(String file) {
        return Documents.read(file.getBytes(UTF_8), new Violations()).get(0);
    }
}
