package dev.sluice.gateway.cluster.process;

import static dev.sluice.gateway.Gateway.call;
import static dev.sluice.gateway.Gateway.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.contract.pod.PodSetOrder;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.cluster.App;
import dev.sluice.gateway.cluster.RuntimeContract;
import dev.sluice.testapp.TestApp;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProcessRuntimeTest extends RuntimeContract {
    @TempDir
    static Path directory;

    static Gateway gateway;

    @BeforeAll
    static void startGateway() {
        gateway = Gateway.start(
                "sluice.process.directory=" + directory.resolve("state"),
                "sluice.process.working-directory=" + directory);
    }

    @AfterAll
    static void stopGateway() {
        gateway.close();
    }

    @Override
    protected Gateway gateway() {
        return gateway;
    }

    @Override
    protected App app() {
        String classes = TestApp.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .getPath();
        return new App(
                "default",
                "process",
                List.of(Gateway.java(), "-XX:TieredStopAtLevel=1", "-cp", classes, TestApp.class.getName()));
    }

    @Test
    void anOrderToParkIsNeitherCarriedOutNorRefused() {
        assertThat(gateway().order(app().orderToPark())).isEqualTo(new PodSetOrder.Receipt(List.of(), null));
    }

    @Test
    void whatAProcessCannotHonourIsRefusedByName() {
        App app = app().with("image", "'example.com/shop:1'")
                .with("env", "[{'name': 'PASSWORD', 'valueFrom': {'secretKeyRef': {'name': 'db', 'key': 'k'}}}]")
                .with("livenessProbe", "{'tcpSocket': {'host': 'db.invalid'}}")
                .withPod("volumes", "[{'name': 'data', 'emptyDir': {}}]");

        var receipt = gateway.order(app.order());

        assertThat(receipt.started()).isEmpty();
        assertThat(receipt.refusal().kind()).isEqualTo(Fault.Kind.UNSUPPORTED);
        assertThat(receipt.refusal().message())
                .contains(
                        "example.com/shop:1", "image: process", "PASSWORD", "secretKeyRef", "volumes", "livenessProbe");
    }

    @Test
    void aWorkingDirectoryThatCannotBeAPathIsRefused() {
        // No locale has this character, as the C locale has none beyond ASCII.
        var receipt = gateway.order(app().with("workingDir", "'a\\u0000b'").order());

        assertThat(receipt.started()).isEmpty();
        assertThat(receipt.refusal().message()).contains("workingDir");
    }

    @Test
    void schedulingFieldsAreHarmlessAndPathsResolveAgainstTheWorkingDirectory() throws Exception {
        Path script = Files.createDirectories(directory.resolve("shop")).resolve("run");
        Files.writeString(script, "#!/bin/sh\necho \"$1\" in ${PWD##*/}\n" + IDLE);
        script.toFile().setExecutable(true);
        App app = app().with("command", "['./run']")
                .with("args", "['$(K_REVISION); two words']")
                .with("workingDir", "'shop'")
                .with("resources", "{'limits': {'cpu': '1'}}")
                .with("securityContext", "{}")
                .withPod("nodeSelector", "{'disk': 'ssd'}");

        awaitLog(start(app), "", app.revision.name() + "; two words in shop");
    }

    @Test
    void childrenGoWithTheirContainerEvenIfOrphanedAndTheLogStays() {
        App app = app().script("(trap '' TERM; sleep 600 & echo $!); " + IDLE);
        Pod pod = start(app);
        awaitLog(pod, "", "idling");
        long orphan =
                Long.parseLong(gateway.logs(pod, "").body().lines().findFirst().orElseThrow());
        assertThat(isRunning(orphan)).isTrue();

        gateway.stop(pod);

        gateway.awaitGone(app.pod);
        patiently().until(() -> !isRunning(orphan));
        assertThat(gateway.logs(pod, "").body()).contains("idling");
    }

    @Test
    void aLogIsBoundedOnDiskAndKeepsItsEnd() {
        App app = app().script("yes 0123456789 | head -n 900000; " + IDLE);

        Pod pod = start(app);

        Path file = directory.resolve("state/pods/" + pod.uid() + "/user-container.log");
        patiently().until(() -> Files.exists(Path.of(file + ".1")) && Files.size(file) <= ContainerLog.LARGEST);
        assertThat(gateway.logs(pod, "?tailLines=3").body()).hasLineCount(3).contains("0123456789\n");
    }

    @Test
    void nothingIsKnownOfAnActivatorInAPod() {
        assertThat(gateway.hasEnded(new Placement(Placement.Kind.POD, "a/b", Instant.now())))
                .isFalse();
    }

    @Test
    void podsOutliveAKilledGatewayAndGoWithOneThatIsStopped(@TempDir Path own) throws Exception {
        String setting = "sluice.process.directory=" + own;
        App app = app().with("readinessProbe", "{'tcpSocket': {}, 'periodSeconds': 1}");
        App doomed = app().script("echo $$$$; exec sleep 600");
        Pod before;
        long pid;
        try (Gateway first = Gateway.fork(own.resolve("first.log"), setting)) {
            first.order(app.order());
            first.order(doomed.order());
            before = first.awaitPod(app.pod, Pod::ready);
            var environment = call(before, "/env");
            assertThat(environment.body()).contains("PATH=").doesNotContain(Gateway.SERVICE_TOKEN);
            pid = environment.headers().firstValueAsLong("X-Pid").orElseThrow();
            long doomedPid = Long.parseLong(patiently()
                    .until(() -> first.logs(first.pod(doomed.pod), "").body().strip(), text -> !text.isEmpty()));
            first.kill();
            ProcessHandle.of(doomedPid).orElseThrow().destroyForcibly();
        }

        try (Gateway second = Gateway.fork(own.resolve("second.log"), setting)) {
            assertThat(second.history(app.pod)).containsOnly(before);
            assertThat(call(before, "/").headers().firstValueAsLong("X-Pid")).hasValue(pid);
            second.awaitPod(doomed.pod, pod -> pod.restarts() == 1);
        }

        assertThat(isRunning(pid)).isFalse();
    }

    static boolean isRunning(long pid) {
        return ProcessHandle.of(pid).filter(ProcessId::isRunning).isPresent();
    }
}
