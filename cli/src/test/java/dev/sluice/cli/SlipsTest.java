package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A habit from another tool, or a typo, is answered with what to type. */
class SlipsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            help                                 | Commands:
            version                              | --version
            descibe shop                         | Did you mean describe?
            apply shop.yaml                      | -f, --filename
            scale shop 3                         | --min
            apply -f https://example.com/a.yaml  | sluice apply -f -
            """)
    void slips(String typed, String answer) throws IOException {
        try (var stage = new Stage()) {
            Stage.Run run = stage.run(typed.split(" "));

            assertThat(run.err()).contains(answer);
            assertThat(run.exitCode()).isPositive();
            assertThat(stage.tokensSeen).isEmpty();
        }
    }
}
