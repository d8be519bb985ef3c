package dev.sluice.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TerminalTest {
    private final StringWriter written = new StringWriter();

    @Test
    void aPipeGetsNoColourNoPanelAndNoWrapping() {
        Terminal pipe = on(null, Map.of("TERM", "xterm"));

        pipe.show(List.of(Line.of("panel")));
        pipe.print(new Line().hang().add(Tone.BAD, "word ".repeat(100)));

        assertThat(written).hasToString("word ".repeat(100) + "\n");
    }

    @Test
    void aScreenGetsColourUnlessItIsUnwanted() {
        on("24 80", Map.of("TERM", "xterm")).print(Line.of(Tone.BAD, "a"));
        on("24 80", Map.of("TERM", "xterm", "NO_COLOR", "1")).print(Line.of(Tone.BAD, "b"));
        on("0 0", Map.of("TERM", "dumb")).print(Line.of(Tone.BAD, "c"));

        assertThat(written).hasToString("\033[31ma\033[0m\nb\nc\n");
    }

    @Test
    void aPanelFitsTheScreenAndIsErasedWhole() {
        Terminal screen = on("5 20", Map.of("TERM", "xterm"));
        screen.show(Collections.nCopies(9, Line.of("a row that is wider than the screen")));
        assertThat(written.toString().chars().filter(c -> c == '\n')).hasSize(4);
        written.getBuffer().setLength(0);

        screen.print("news");

        assertThat(written.toString()).startsWith("\r\033[4A\033[Jnews\n").contains("a row");
    }

    @Test
    void wrappingLosesNothingAndNeverOverflows() {
        var random = new Random(1);
        for (int i = 0; i < 500; i++) {
            Line line = Line.of("x".repeat(random.nextInt(60))).hang();
            random.ints(random.nextInt(20), 0, 40).forEach(length -> line.add(Tone.GOOD, "y".repeat(length) + " "));
            int columns = 10 + random.nextInt(100);

            List<String> rows = line.wrap(columns).stream().map(Line::text).toList();

            assertThat(rows).allMatch(row -> row.length() <= columns);
            assertThat(String.join("", rows).replace(" ", ""))
                    .isEqualTo(line.text().replace(" ", ""));
        }
    }

    private Terminal on(String size, Map<String, String> environment) {
        return new Terminal(new PrintWriter(written), Screen.of(size, environment));
    }
}
