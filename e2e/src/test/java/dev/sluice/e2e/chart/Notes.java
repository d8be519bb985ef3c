package dev.sluice.e2e.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Installed;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Someone who pastes the release's notes into a terminal. The test cluster's network has their ports free. */
final class Notes {
    private Notes() {}

    /** What the last command prints. */
    static String follow() throws IOException {
        // A sentence, its commands, a sentence, its commands.
        String[] paragraphs = Installed.helm("get", "notes", "sluice").ok().split("\n\n");
        List<Process> forwards = new ArrayList<>();
        try {
            for (String line : paragraphs[1].lines().toList()) {
                Process forward = new ProcessBuilder(line.replace(" &", "").split(" "))
                        .redirectErrorStream(true)
                        .start();
                forwards.add(forward);
                assertThat(forward.inputReader().readLine()).startsWith("Forwarding from");
            }
            return Command.run("bash", "-e", "-c", paragraphs[3]).ok();
        } finally {
            forwards.forEach(Process::destroy);
        }
    }
}
