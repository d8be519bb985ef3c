package dev.sluice.e2e.chart;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Installed;
import java.util.List;

/** One of the chart's service accounts, as the API server sees it. */
record Account(String name) {
    boolean may(String verb, String resource, String namespace) {
        String answer = kubectl("auth can-i " + verb + " " + resource, namespace)
                .output()
                .strip();
        assertThat(answer).isIn("yes", "no");
        return answer.equals("yes");
    }

    /** A dry run, which passes admission as the real thing would. */
    Command rehearse(String command, String namespace) {
        return kubectl(command + " --dry-run=server", namespace);
    }

    private Command kubectl(String command, String namespace) {
        String user = "system:serviceaccount:" + Installed.NAMESPACE + ":sluice-" + name;
        return Command.run(List.of("kubectl", "--as", user, "--namespace", namespace), command.split(" "));
    }
}
