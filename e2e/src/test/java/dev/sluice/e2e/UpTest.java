package dev.sluice.e2e;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Journal;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Processes;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code sluice up} itself. A start takes seconds, so each story makes the most of one. */
class UpTest {
    private static final String HELLO =
            Launcher.CHECKOUT.resolve("examples/hello.yaml").toString();
    private static final Pattern CURL = Pattern.compile("curl -H 'Host: (.+)' http://127.0.0.1:(\\d+)");

    private final List<Launcher> launchers = new ArrayList<>();
    private final List<ProcessHandle> orphans = new ArrayList<>();
    private Path directory;

    @BeforeEach
    void inADirectoryOfItsOwn() throws IOException {
        directory = Launcher.newDirectory("up with spaces");
    }

    @AfterEach
    void leaveNothingRunning() {
        launchers.forEach(Launcher::close);
        orphans.forEach(ProcessHandle::destroyForcibly);
    }

    @Test
    void servesTheExampleAndComesBackWholeAfterEveryKindOfKill() throws Exception {
        Files.writeString(directory.resolve("application.yaml"), "spring.webflux.base-path: /the-users-own-app");
        Launcher first =
                up(HELLO, manifest("boxed.yaml", "image: example.com/app:1")).awaitReady();
        assertThat(first.output())
                .containsPattern("hello is ready at http://hello.default.localhost:\\d+")
                .containsPattern("boxed is not ready: .*image: process");
        assertThat(followCurlLine(first).text()).isEqualTo("Hello World!");
        String token = first.secret("token");

        Launcher rival = up();
        assertThat(rival.awaitExit()).isOne();
        assertThat(rival.output()).contains(first.data() + " is in use by another `sluice up`");
        followCurlLine(first).ok();

        orphans.addAll(first.family());
        first.kill();
        var second = new Sluice(up(), new Processes());
        assertThat(orphans).noneMatch(Launcher::isRunning);
        assertThat(second.launcher().secret("token")).isEqualTo(token);
        assertThat(second.app("hello").get("/").text()).isEqualTo("Hello World!");

        second.app("late").env("TEXT", "written just before").deploy();
        orphans.addAll(second.launcher().family());
        List<Launcher.Child> children = second.launcher().children();
        second.launcher().kill();
        children.forEach(child -> child.process().destroyForcibly());
        var third = new Sluice(up(), new Processes());
        assertThat(third.app("late").get("/").text()).isEqualTo("written just before");

        stopWithCtrlCDuringARequest(third);
        assertThat(orphans).noneMatch(Launcher::isRunning);
    }

    @Test
    void aRefusedFileIsExplainedAndNothingStaysRunning() throws IOException {
        Launcher launcher = up(manifest("typo.yaml", "imgae: process"));
        await("the services").until(() -> launcher.family().size() > 5);
        orphans.addAll(launcher.family());

        assertThat(launcher.awaitExit()).isOne();
        assertThat(launcher.output())
                .contains("typo.yaml was not applied", "spec.template.spec.containers[0].imgae")
                .doesNotContain("{\"", "Exception");
        assertThat(orphans).noneMatch(Launcher::isRunning);
    }

    @Test
    void ctrlCWhileStartingLeavesNothingRunning() throws Exception {
        Launcher launcher = up();
        await("the services").until(() -> launcher.family().size() > 4);
        orphans.addAll(launcher.family());

        launcher.pressCtrlC();

        launcher.awaitExit();
        assertThat(launcher.output()).contains("Stopped.").doesNotContain("Exception", "sluice:");
        await("the end of all").untilAsserted(() -> assertThat(orphans).noneMatch(Launcher::isRunning));
    }

    @Test
    void aTakenPortIsNamed() throws IOException {
        try (var other = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Launcher launcher = up("--port", Integer.toString(other.getLocalPort()));

            assertThat(launcher.awaitExit()).isOne();
            assertThat(launcher.output()).contains("port " + other.getLocalPort(), "in use", "--port");
        }
    }

    @Test
    void aMissingFileIsNamedBeforeAnythingStarts() throws IOException {
        Launcher launcher = up("absent.yaml");

        assertThat(launcher.awaitExit()).isOne();
        assertThat(launcher.output()).contains("there is no file absent.yaml");
        assertThat(launcher.data()).doesNotExist();
    }

    private void stopWithCtrlCDuringARequest(Sluice sluice) throws Exception {
        try (var journal = new Journal(sluice.platform())) {
            App app = sluice.app("busy").env("JOURNAL", journal.address()).deploy();
            CompletableFuture<Answer> slow = Answer.later(app.request(0, "/?sleep=2000&id=slow"));
            await("the slow request's start").until(() -> !journal.ids().isEmpty());
            orphans.addAll(sluice.launcher().family());
            Launcher.Child postgres = sluice.launcher().child("postgres");

            sluice.launcher().pressCtrlC();

            slow.join().ok();
            sluice.launcher().awaitExit();
            assertThat(sluice.launcher().output()).contains("Stopped.").doesNotContain("killed", "started again");
            assertThat(sluice.launcher().log(postgres)).endsWith("database system is shut down\n");
        }
    }

    private static Answer followCurlLine(Launcher launcher) {
        Matcher line = CURL.matcher(launcher.output());
        assertThat(line.find()).as(launcher.output()).isTrue();
        return Answer.to(Answer.request(Integer.parseInt(line.group(2)), "/").header("Host", line.group(1)));
    }

    private String manifest(String file, String container) throws IOException {
        Files.writeString(directory.resolve(file), """
                apiVersion: serving.knative.dev/v1
                kind: Service
                metadata: {name: %s}
                spec: {template: {spec: {containers: [{%s}]}}}
                """.formatted(file.replace(".yaml", ""), container));
        return file;
    }

    private Launcher up(String... arguments) throws IOException {
        var launcher = new Launcher(directory, List.of(arguments));
        launchers.add(launcher);
        return launcher;
    }
}
