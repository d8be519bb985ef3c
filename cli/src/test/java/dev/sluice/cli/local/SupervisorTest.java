package dev.sluice.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SupervisorTest {
    private final List<String> told = new CopyOnWriteArrayList<>();
    private Supervisor supervisor;

    @TempDir
    Path directory;

    @BeforeEach
    void open() throws IOException {
        supervisor = new Supervisor(new ProcessTable(directory.resolve("table"), told::add), directory, told::add);
    }

    @AfterEach
    void stop() throws Exception {
        supervisor.stop();
    }

    @Test
    void eachTierHasEndedBeforeTheNextIsSignalled() throws Exception {
        Path order = directory.resolve("order");
        start("postgres", Tier.DATABASE, signsOff("postgres", "0"));
        start("gateway", Tier.GATEWAY, signsOff("gateway", "0.2"));
        start("activator", Tier.ACTIVATORS, signsOff("activator", "0.5"));
        await().untilAsserted(() -> assertThat(order).content().hasLineCount(3));

        supervisor.stop();

        assertThat(Files.readAllLines(order)).endsWith("activator", "gateway", "postgres");
    }

    @Test
    void aChildThatDiesIsStartedAgainAndTheUserIsTold() throws Exception {
        start("rollout", Tier.CONTROLLERS, "echo started; exit 3");

        await().untilAsserted(() -> {
            supervisor.tend();
            assertThat(directory.resolve("rollout.log")).content().startsWith("started\nstarted\n");
        });

        assertThat(told.get(0)).contains("rollout", "exited with code 3", "started again");
    }

    @Test
    void aDeathDuringStartUpShowsItsCauseWithoutStackFrames() throws Exception {
        start("rollout", Tier.CONTROLLERS, "printf 'Bad setting\\n\\tat Some.frame\\n'; exit 1");

        await().untilAsserted(() -> assertThatThrownBy(supervisor::requireAllAlive)
                .hasMessageStartingWith("rollout exited with code 1")
                .hasMessageEndingWith("Bad setting"));
    }

    @Test
    void aLargeLogMakesRoom() throws Exception {
        start("chatty", Tier.CONTROLLERS, "head -c 17000000 /dev/zero; exec sleep 600");
        await().untilAsserted(() -> assertThat(directory.resolve("chatty.log")).hasSize(17_000_000));

        supervisor.tend();

        assertThat(directory.resolve("chatty.log")).isEmptyFile();
        assertThat(directory.resolve("chatty.log.1")).hasSize(17_000_000);
    }

    private static String signsOff(String name, String afterSeconds) {
        return "trap 'sleep %s; echo %s >>\"$ORDER\"; exit' TERM; echo up >>\"$ORDER\"; while :; do sleep 0.1; done"
                .formatted(afterSeconds, name);
    }

    private void start(String name, Tier tier, String script) throws IOException {
        var environment = Map.of("ORDER", directory.resolve("order").toString());
        supervisor.start(new Program(name, tier, List.of("sh", "-c", script), environment, Map.of()));
    }
}
