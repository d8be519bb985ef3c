package dev.sluice.e2e.commands;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Processes;
import dev.sluice.e2e.harness.SideBySide;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.ResourceAccessMode;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.ResourceLockTarget;

/** The command against a real Sluice. Both come from the archive, unpacked in a path with spaces. */
@Tag("commands")
@ResourceLock(value = "gateway", mode = ResourceAccessMode.READ, target = ResourceLockTarget.CHILDREN)
class CommandsTest {
    private static final List<Command> commands = new CopyOnWriteArrayList<>();
    private static Path directory;
    private static Path script;
    private static Sluice sluice;

    @BeforeAll
    static void unpackAndStart() throws IOException {
        directory = Launcher.newDirectory("archive with spaces");
        Path archive = Path.of(System.getProperty("sluice.test.archive"));
        new Command(directory, List.of("tar", "-xzf", archive.toString(), "--strip-components=1"), "").exits(0);
        script = directory.resolve("sluice");
        sluice = new Sluice(new Launcher(script, directory, List.of("examples/hello.yaml")), new Processes());
    }

    @AfterAll
    static void stop() {
        commands.forEach(Command::close);
        sluice.close();
    }

    @Test
    void theArchiveServesTheExampleAndKeepsItsTokenOutOfALog() throws IOException {
        String token = sluice.launcher().secret("token");

        assertThat(sluice.app("hello").get("/").text()).isEqualTo("Hello World!");
        assertThat(sluice.launcher().output()).contains("sluice dashboard").doesNotContain(token);
        assertThat(run("dashboard").exits(0).out()).endsWith("/ui/sign-in#token=" + token + "\n");
        String completing = "source <(./sluice completion); COMP_WORDS=(sluice rollout pro); COMP_CWORD=2;"
                + " COMP_LINE='sluice rollout pro'; _complete_sluice; echo ${COMPREPLY[*]}";
        assertThat(new Command(directory, List.of("bash", "-c", completing), "")
                        .exits(0)
                        .out())
                .isEqualTo("promote\n");
    }

    @SideBySide
    void laterCommandsStartFromAClassArchiveThatTheFirstHasMade() throws IOException {
        await("the class archive")
                .until(() -> Stream.of(directory.resolve("programs").toFile().list())
                        .anyMatch(name -> name.endsWith(".jsa")));

        new Command(directory, List.of("env", "_JAVA_OPTIONS=-Xlog:class+load", "./sluice", "get"), "")
                .exits(0)
                .says("source: shared objects file (top)");
    }

    @SideBySide
    void aFileThatNamesAnotherNamespaceThanTheCommandIsRefused() throws IOException {
        String manifest = """
                {apiVersion: serving.knative.dev/v1, kind: Service, metadata: {name: till, namespace: live},
                 spec: {template: {metadata: {annotations: {autoscaling.knative.dev/initial-scale: "0"}},
                                   spec: {containers: [{image: process, command: [sleep, "60"]}]}}}}
                """;
        start("apply -f - -n staging", manifest).exits(1).says("puts till in the namespace live, and -n says staging");
        start("apply -f -", manifest).exits(0).says("live/till created");
        start("delete -f - -n staging", manifest).exits(1);
        start("delete -f - -n live", manifest).exits(0).says("live/till deleted");
    }

    @SideBySide
    void aFolderIsAppliedWholeOrNotAtAll() throws IOException {
        Path folder = Files.createDirectory(directory.resolve("team"));
        Files.writeString(folder.resolve("a.json"), asleep("first").manifest());
        Files.writeString(
                folder.resolve("b.yaml"),
                asleep("second").container("imgae", "x").manifest());
        Files.writeString(folder.resolve("notes.txt"), "no manifest");
        run("apply -f team -n team").exits(1).says("b.yaml is refused").says("did you mean 'image'");
        run("get first -n team").exits(1).says("there is no service first");

        Files.writeString(folder.resolve("b.yaml"), asleep("second").manifest());
        run("apply -f team -n team --wait").exits(0).says("team/first created").says("team/second is ready");
        Files.writeString(
                folder.resolve("b.yaml"), asleep("second").env("TEXT", "new").manifest());
        run("apply -f team -n team --dry-run")
                .exits(0)
                .says("team/first unchanged")
                .says("env[0].value: \"new\"");
        assertThat(run("get -n team -o json").exits(0).json().findValues("generation"))
                .map(generation -> generation.asInt())
                .containsExactly(1, 1);

        run("delete first secnod -n team").exits(1);
        run("delete -f team -n team").exits(0).says("team/first deleted").says("team/second deleted");
    }

    @SideBySide
    void aPipelineLearnsWhatBecameOfEachChange() throws IOException {
        App shop = sluice.app("shop")
                .rollout("pause-at", "0")
                .rollout("step-time", "0s")
                .env("TEXT", "one");
        apply(shop).exits(0).says("shop is ready");

        apply(shop.env("TEXT", "two")).exits(6).says("sluice rollout resume shop");
        run("describe shop").exits(0).says("awaiting-approval").says("canary");
        run("rollout status shop --through-pauses --timeout 1s").exits(7);
        Command waiting = run("rollout status shop --through-pauses").says("approval");
        run("rollout abort shop --wait").exits(0);
        waiting.exits(4).says("aborted");
        apply(shop).exits(4).says("unchanged").says("sluice rollout retry shop");

        run("rollout retry shop --wait").exits(6);
        run("rollout promote shop --wait").exits(0);
        assertThat(shop.get("/").text()).isEqualTo("two");
        run("rollout undo shop --wait").exits(0);
        assertThat(shop.get("/").text()).isEqualTo("one");
        apply(shop).exits(5).says("was undone");
        run("rollout history shop").exits(0).says("rolled-back").says("succeeded");
    }

    @SideBySide
    void aFailureAndAnotherPersonsApplyAreNoSuccess() throws IOException {
        App broken = sluice.app("broken").container("command", List.of("sh", "-c", "echo no database; exit 3"));
        apply(broken).exits(3).says("no database");

        Command mine = apply(neverReady("contested")).says("created");
        sluice.app("contested").deploy();
        mine.exits(5).says("was superseded");
    }

    @SideBySide
    void scaleOverridesAndExplainSaysSo() throws IOException {
        App app = asleep("scaled").deploy();

        run("scale scaled --min 2").exits(0);
        run("scale scaled --max 3").exits(0).says("min 2, max 3");

        await("two pods").until(() -> app.servingPods().size() == 2);
        run("explain scaled").exits(0).says("2 pods").says("scale overridden");
        assertThat(run("get pods scaled").exits(0).out().lines()).hasSize(3);
        run("scale scaled --reset").exits(0).says("its own bounds");
    }

    @SideBySide
    void aFollowedLogBeginsWithAPodThatWakesAndHasEveryLineOnce() throws IOException {
        String writing = "for i in $(seq 30); do yes same | head -n 500; printf 'part '; sleep 0.1; echo $i; done";
        App app = asleep("chatty")
                .container("command", List.of("sh", "-c", writing + "; exec sleep 600"))
                .container("readinessProbe", Map.of("exec", Map.of("command", List.of("true"))))
                .deploy();
        Command following = run("logs chatty -f").says("Waiting for one");

        app.call("PUT", "/revisions/chatty-00001/scale", "{\"minScale\": 1}").ok();

        assertThat(following.says("part 30\n").out().lines().map(line -> line.split("  ")[1]))
                .containsExactlyElementsOf(IntStream.rangeClosed(1, 30)
                        .boxed()
                        .flatMap(
                                i -> Stream.concat(Stream.generate(() -> "same").limit(500), Stream.of("part " + i)))
                        .toList());
        following.close();
    }

    @Test
    @ResourceLock("gateway")
    void aWaitOutlastsTheGatewaysDeath() throws IOException {
        App app = asleep("patient").rollout("pause-at", "0").deploy();
        Command waiting = start(
                        "apply -f - --wait --through-pauses",
                        app.env("TEXT", "two").manifest())
                .says("approval");
        Launcher.Child gateway = sluice.launcher().child("gateway");

        gateway.process().destroyForcibly();
        waiting.says("Lost contact");
        sluice.awaitRestartOf(gateway);

        run("rollout resume patient").exits(0);
        waiting.exits(0).says("answers again");
    }

    private static App asleep(String name) {
        return sluice.app(name).scaling("initial-scale", 0);
    }

    private static App neverReady(String name) {
        return sluice.app(name).container("command", List.of("sleep", "600"));
    }

    private static Command apply(App app) throws IOException {
        return start("apply -f - --wait", app.manifest());
    }

    private static Command run(String arguments) throws IOException {
        return start(arguments, "");
    }

    private static Command start(String arguments, String input) throws IOException {
        List<String> words = new ArrayList<>(List.of(script.toString()));
        words.addAll(List.of(arguments.split(" ")));
        var command = new Command(directory, words, input);
        commands.add(command);
        return command;
    }
}
