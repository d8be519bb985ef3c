package dev.sluice.e2e;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Docker;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Sluice;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("docker")
class UpOnDockerTest {
    @Test
    void anImageIsServedRestartedAfterACrashAndRemovedByCtrlC() throws Exception {
        var docker = new Docker();
        try (var launcher = new Launcher(Launcher.newDirectory("docker"), docker.launcherArguments())) {
            App app = new Sluice(launcher, docker)
                    .app("shop")
                    .env("TEXT", "from an image")
                    .pods(1, 1)
                    .deploy();
            Answer first = app.get("/").ok();
            assertThat(first.text()).isEqualTo("from an image");
            assertThat(app.call("GET", "/pods/" + first.pod() + "/logs").text()).contains("listening");

            docker.crash(first);

            await("the same pod").until(() -> app.get("/").pod().equals(first.pod()));
            assertThat(docker.appOf(first).getNames()[0]).endsWith("_2");

            launcher.pressCtrlC();
            launcher.awaitExit();
            assertThat(docker.containers()).isEmpty();
        }
    }
}
