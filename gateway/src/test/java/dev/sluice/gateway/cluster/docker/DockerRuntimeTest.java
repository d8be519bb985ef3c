package dev.sluice.gateway.cluster.docker;

import static dev.sluice.gateway.Gateway.call;
import static dev.sluice.gateway.Gateway.patiently;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.dockerjava.api.DockerClient;
import com.github.dockerjava.api.command.InspectVolumeResponse;
import com.github.dockerjava.api.model.Container;
import com.github.dockerjava.api.model.Network.Ipam;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.cluster.App;
import dev.sluice.gateway.cluster.RuntimeContract;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** The gateway reaches the engine through the relay, as under Compose. Ending the relay takes the engine away. */
@Tag("docker")
class DockerRuntimeTest extends RuntimeContract {
    private static final String IMAGE = System.getProperty("sluice.test.image", "dev.local/test-app:1");

    @TempDir
    static Path directory;

    static DockerClient docker;
    static String network;
    static Process relay;
    static Gateway gateway;

    @BeforeAll
    static void startGateway() throws IOException {
        docker = DockerClientFactory.instance().client();
        // As an operator makes one to keep clear of a VPN: with a subnet, and no word of its gateway.
        network = "sluice-test-" + ProcessHandle.current().pid();
        docker.createNetworkCmd()
                .withName(network)
                .withIpam(new Ipam().withConfig(new Ipam.Config().withSubnet("10.213.7.0/24")))
                .exec();
        gateway = Gateway.launch(
                "sluice.docker.network=" + network,
                "sluice.runtime=docker",
                "sluice.docker.directory=" + directory.resolve("state"),
                "sluice.allow.host-path=true",
                "sluice.allow.host-namespaces=true",
                "sluice.docker.host=unix://" + directory.resolve("engine.sock"));
        assertThat(gateway.get("/actuator/health").statusCode()).isEqualTo(503);
        assertThat(gateway.isInStep()).isFalse();
        startRelay();
        patiently().until(gateway::isInStep);
    }

    @AfterAll
    static void stopGateway() {
        gateway.close();
        relay.destroy();
        docker.removeNetworkCmd(network).exec();
    }

    @Override
    protected Gateway gateway() {
        return gateway;
    }

    @Override
    protected App app() {
        return new App("default", IMAGE, List.of());
    }

    @Test
    void containersShareAnAddressAndVolumesThatOutlastACrashAndGoWithThePod() {
        String mounts = "[{'name': 'disk', 'mountPath': '/disk'}, {'name': 'memory', 'mountPath': '/memory'}]";
        App app = app().with("volumeMounts", mounts)
                .with("env", "[{'name': 'IP', 'valueFrom': {'fieldRef': {'fieldPath': 'status.podIP'}}}]")
                .withPod(
                        "volumes",
                        "[{'name': 'disk', 'emptyDir': {}}, {'name': 'memory', 'emptyDir': {'medium': 'Memory', 'sizeLimit': '1Mi'}}]");
        var volumes = List.of(Map.of("name", "disk", "mountPath", "/a"), Map.of("name", "memory", "mountPath", "/b"));
        var init = app.container("fetch", "echo on disk >/a/file; echo in memory >/b/file");
        var agent = app.container(
                "agent", "cat /a/file /b/file; df /b; until wget -qO- 127.0.0.1:8080; do sleep 0.2; done; " + IDLE);
        init.put("volumeMounts", volumes);
        agent.put("volumeMounts", volumes);
        Pod pod = startReady(app.withPod("initContainers", List.of(init)).beside(agent));
        awaitLog(pod, "?container=agent", "idling");
        assertThat(gateway.logs(pod, "?container=agent").body()).contains("on disk", "in memory", " 1024 ", "ok\n");

        docker.killContainerCmd(running(pod, "user-container").getId()).exec();

        Pod again = gateway.awaitPod(app.pod, state -> state.restarts() == 1 && state.ready());
        assertThat(again.address()).isEqualTo(pod.address());
        assertThat(call(again, "/env").body().lines())
                .contains("IP=" + pod.address().ip());
        assertThat(volumesOf(pod)).hasSize(2);
        gateway.stop(pod);
        patiently().until(() -> containersOf(pod).isEmpty() && volumesOf(pod).isEmpty());
    }

    @Test
    void limitsAndTheSecurityContextHold() {
        App app = app().script("id; grep -E 'CapBnd|NoNewPrivs' /proc/self/status; touch /tmp/x; " + IDLE)
                .with("resources", "{'limits': {'cpu': '500m', 'memory': '64Mi'}, 'requests': {'cpu': '250m'}}")
                .with(
                        "securityContext",
                        "{'runAsUser': 1234, 'readOnlyRootFilesystem': true, 'allowPrivilegeEscalation': false, 'capabilities': {'drop': ['ALL']}}")
                .withPod("securityContext", "{'runAsUser': 1, 'runAsGroup': 5, 'fsGroup': 77, 'runAsNonRoot': true}");

        Pod pod = start(app);

        awaitLog(pod, "", "idling");
        assertThat(gateway.logs(pod, "").body())
                .contains("uid=1234 gid=5", "77", "CapBnd:\t0000000000000000", "NoNewPrivs:\t1", "Read-only");
        var limits = docker.inspectContainerCmd(running(pod, "user-container").getId())
                .exec()
                .getHostConfig();
        assertThat(limits.getMemory()).isEqualTo(64L << 20);
        assertThat(limits.getCpuQuota() * 2).isEqualTo(limits.getCpuPeriod());
        assertThat(limits.getCpuShares()).isEqualTo(256);
    }

    @Test
    void faultsNameTheirCause() {
        App greedy = app().script("exec tail /dev/zero").with("resources", "{'limits': {'memory': '16Mi'}}");
        App root = app().with("securityContext", "{'runAsUser': 0, 'runAsNonRoot': true}");
        App absent = app().with("image", "'dev.local/absent:1'").with("imagePullPolicy", "'Never'");
        App privileged = app().with("securityContext", "{'privileged': true}");

        assertThat(faultOf(greedy).message()).contains("code 137", "OOMKilled");
        assertThat(faultOf(root).message()).contains("runAsNonRoot");
        assertThat(faultOf(absent).reason()).isEqualTo("ErrImageNeverPull");
        var receipt = gateway.order(privileged.order());
        assertThat(receipt.started()).isEmpty();
        assertThat(receipt.refusal().message()).contains("sluice.allow.privileged");
    }

    @Test
    void anExecProbeThatHangsFailsAndIsNotPiledOn() {
        App app = app().script(IDLE)
                .with("readinessProbe", "{'exec': {'command': ['sleep', '599']}}")
                .with(
                        "livenessProbe",
                        "{'exec': {'command': ['sh', '-c', 'echo >>/tmp/n; test `wc -l </tmp/n` -lt 5 || echo five >/proc/1/fd/1']}, 'periodSeconds': 1, 'timeoutSeconds': 60}");

        Pod pod = start(app);

        awaitLog(pod, "", "five");
        assertThat(Stream.of(
                        docker.topContainerCmd(running(pod, "user-container").getId())
                                .exec()
                                .getProcesses()))
                .filteredOn(process -> List.of(process).contains("sleep 599"))
                .hasSize(1);
        assertThat(gateway.history(app.pod)).noneMatch(Pod::ready);
    }

    @Test
    void imagesArePulledByTheirPolicyAndTheirDigestsAreTold() {
        try (var registry = new Registry()) {
            String shop = registry.repository();
            App early = pulling(shop, "IfNotPresent");
            Fault fault = faultOf(early);
            assertThat(fault.kind()).isEqualTo(Fault.Kind.PULL);
            assertThat(fault.message()).contains(shop, "404");
            gateway.stop(gateway.pod(early.pod));

            String first = shop + "@" + registry.push("latest", "1");
            assertThat(imageOf(pulling(shop, "IfNotPresent"))).isEqualTo(first);

            String second = shop + "@" + registry.push("latest", "2");
            assertThat(imageOf(pulling(shop, "IfNotPresent"))).isEqualTo(first);
            assertThat(imageOf(pulling(shop + ":latest", "Always"))).isEqualTo(second);

            String pinned = shop + "@" + registry.push("other", "3");
            Pod pod = startReady(pulling(pinned, "IfNotPresent").with("readinessProbe", "{}"));
            assertThat(running(pod, "user-container").getCommand()).endsWith(" 3");
            assertThat(running(pod, "user-container").getLabels())
                    .as("those of the image")
                    .containsEntry("com.docker.compose.project", "");
        }
    }

    @Test
    void aPodThatLosesItsSandboxEnds() {
        App app = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        Pod pod = startReady(app);

        docker.removeContainerCmd(running(pod, "pause").getId()).withForce(true).exec();

        gateway.awaitGone(app.pod);
        patiently().until(() -> containersOf(pod).isEmpty());
    }

    @Test
    void anEngineThatIsAwayHarmsNoPodAndWhatHappenedMeanwhileIsSeen() throws Exception {
        String strict =
                "{'exec': {'command': ['true']}, 'periodSeconds': 1, 'timeoutSeconds': 60, 'failureThreshold': 1}";
        App steady = app().script(IDLE).with("readinessProbe", strict).with("livenessProbe", strict);
        App doomed = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        App clock = app().with("readinessProbe", "{'httpGet': {'path': '/health'}, 'periodSeconds': 1}");
        Pod before = startReady(steady);
        String victim = running(startReady(doomed), "user-container").getId();
        String ticking = running(startReady(clock), "user-container").getId();

        relay.destroyForcibly().waitFor();
        try {
            patiently().until(() -> gateway.get("/actuator/health").statusCode() == 503);
            assertThatThrownBy(() -> gateway.order(app().order())).hasMessageContaining("503");
            docker.killContainerCmd(victim).exec();
            var direct = new Engine(null);
            long probes = DockerLog.tail(direct, ticking, 1000, 1 << 20).lines().count();
            patiently()
                    .until(() -> DockerLog.tail(direct, ticking, 1000, 1 << 20)
                                    .lines()
                                    .count()
                            >= probes + 3);
            direct.close();
        } finally {
            startRelay();
        }

        assertThat(gateway.awaitPod(doomed.pod, pod -> pod.restarts() == 1 && pod.ready())
                        .fault())
                .isNull();
        assertThat(gateway.history(doomed.pod))
                .anyMatch(pod -> pod.fault() != null && pod.fault().reason().equals("ExitCode137"));
        assertThat(gateway.history(steady.pod).stream().dropWhile(pod -> !pod.ready()))
                .containsOnly(before);
        assertThat(gateway.get("/actuator/health").statusCode()).isEqualTo(200);
    }

    @Test
    void anActivatorsContainerHasEndedOnceItIsStoppedRestartedOrRemoved() {
        Placement first;
        try (var activator = new GenericContainer<>(IMAGE)) {
            activator.start();
            String id = activator.getContainerId().substring(0, 12);
            first = new Placement(Placement.Kind.CONTAINER, id, Instant.now());
            assertThat(gateway.hasEnded(first)).isFalse();

            docker.killContainerCmd(id).exec();
            patiently().until(() -> gateway.hasEnded(first));

            docker.startContainerCmd(id).exec();
            assertThat(gateway.hasEnded(first)).isTrue();
            assertThat(gateway.hasEnded(new Placement(Placement.Kind.CONTAINER, id, Instant.now())))
                    .isFalse();
        }
        assertThat(gateway.hasEnded(first)).isTrue();
    }

    @Test
    void podsOutliveAKilledGatewayAndGoWithOneThatIsStoppedWhileAnotherSluiceKeepsItsOwn(@TempDir Path own)
            throws Exception {
        String[] settings = {"sluice.runtime=docker", "sluice.docker.directory=" + own};
        App app = app().with("readinessProbe", "{'tcpSocket': {}, 'periodSeconds': 1}");
        App doomed = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        App lost = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        Pod namesake = startReady(doomed);
        Pod before;
        try (Gateway first = Gateway.fork(own.resolve("first.log"), settings)) {
            List.of(app, doomed, lost).forEach(each -> first.order(each.order()));
            before = first.awaitPod(app.pod, Pod::ready);
            Container crashing = running(first.awaitPod(doomed.pod, Pod::ready), "user-container");
            Container pause = running(first.awaitPod(lost.pod, Pod::ready), "pause");
            first.kill();
            docker.killContainerCmd(crashing.getId()).exec();
            docker.killContainerCmd(pause.getId()).exec();
        }
        String serving = running(before, "user-container").getId();

        try (Gateway second = Gateway.fork(own.resolve("second.log"), settings)) {
            second.awaitPod(doomed.pod, pod -> pod.restarts() == 1);
            second.awaitGone(lost.pod);
            assertThat(second.history(lost.pod)).noneMatch(Pod::ready);
            assertThat(second.history(app.pod)).containsOnly(before);
            assertThat(running(before, "user-container").getId()).isEqualTo(serving);
            assertThat(second.logs(before, "").body()).contains("listening");
        }

        var instance = Instance.keptIn(own);
        assertThat(docker.listContainersCmd()
                        .withShowAll(true)
                        .withLabelFilter(instance.labels())
                        .exec())
                .isEmpty();
        assertThat(docker.listNetworksCmd().withNameFilter(instance.name()).exec())
                .isEmpty();
        assertThat(gateway.pod(doomed.pod)).isEqualTo(namesake);
        assertThat(containersOf(namesake)).hasSize(2);
    }

    @Test
    void anOperatorCanAllowHostPathsAndTheHostsNetwork(@TempDir Path own) throws IOException {
        Path file = Files.writeString(own.resolve("greeting"), "from the host\n");
        App app = app().withPod("hostNetwork", true)
                .withPod("volumes", List.of(Map.of("name", "host", "hostPath", Map.of("path", file.toString()))));
        var reader = app.container("reader", "cat /greeting; " + IDLE);
        reader.put("volumeMounts", List.of(Map.of("name", "host", "mountPath", "/greeting", "readOnly", true)));

        Pod pod = startReady(app.beside(reader));

        assertThat(call(pod, "/").statusCode()).isEqualTo(200);
        assertThat(running(pod, "pause").getHostConfig().getNetworkMode()).isEqualTo("host");
        awaitLog(pod, "?container=reader", "from the host");
    }

    private static void startRelay() throws IOException {
        relay = new ProcessBuilder(
                        Gateway.java(),
                        "-cp",
                        SocketRelay.class
                                .getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .getPath(),
                        SocketRelay.class.getName(),
                        DockerClientFactory.instance()
                                .getTransportConfig()
                                .getDockerHost()
                                .getPath(),
                        directory.resolve("engine.sock").toString())
                .start();
    }

    private App pulling(String image, String policy) {
        return app().with("image", "'" + image + "'").with("imagePullPolicy", "'" + policy + "'");
    }

    private String imageOf(App app) {
        start(app);
        return gateway.awaitPod(app.pod, pod -> !pod.imageIds().isEmpty())
                .imageIds()
                .get("user-container");
    }

    private static Container running(Pod pod, String name) {
        return containersOf(pod).stream()
                .filter(container ->
                        container.getState().equals("running") && container.getNames()[0].contains("_" + name))
                .findFirst()
                .orElseThrow();
    }

    private static List<Container> containersOf(Pod pod) {
        return docker.listContainersCmd()
                .withShowAll(true)
                .withLabelFilter(Map.of(Instance.POD_UID, pod.uid()))
                .exec();
    }

    private static List<InspectVolumeResponse> volumesOf(Pod pod) {
        return docker.listVolumesCmd()
                .withFilter("label", List.of(Instance.POD_UID + "=" + pod.uid()))
                .exec()
                .getVolumes();
    }
}
