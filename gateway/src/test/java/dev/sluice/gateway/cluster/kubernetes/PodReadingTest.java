package dev.sluice.gateway.cluster.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.cluster.App;
import dev.sluice.gateway.cluster.probe.EagerProbing;
import dev.sluice.gateway.cluster.probe.Probe;
import dev.sluice.gateway.cluster.probe.Sighting;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Pods as {@link PodManifest} makes them, with statuses as kubelets write them. */
class PodReadingTest {
    static final KubernetesSerialization YAML = new KubernetesSerialization();
    static final Instant NOW = Instant.parse("2027-01-01T00:10:00Z");
    static final String RUNNING = "state: {running: {startedAt: '2027-01-01T00:09:00Z'}}, containerID: c";
    static final String CRASH = "{terminated: {exitCode: 3, reason: Error, message: no database}}";

    static final String UNPARSABLE =
            "state: {waiting: {reason: InvalidImageName, message: 'could not parse example.com/shop:1#parked'}}";

    boolean parked;
    boolean woken;
    App app = new App("default", "example.com/shop:1", List.of());
    PreStop preStop = new PreStop.Hook("192.0.2.9", 8082);
    Instant deadline;
    long grace;
    boolean nodeLost;
    Container injected;
    Sighting last;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            waiting: {reason: ImagePullBackOff, message: not found}            | PULL   | ImagePullBackOff           | not found
            waiting: {reason: ErrImagePull, message: manifest unknown}         | PULL   | ErrImagePull               | (404). manifest unknown
            waiting: {reason: InvalidImageName}                                | PULL   | InvalidImageName           | InvalidImageName
            waiting: {reason: CreateContainerConfigError, message: no secret}  | CONFIG | CreateContainerConfigError | no secret
            terminated: {exitCode: 128, reason: StartError, message: no file}  | CONFIG | StartError                 | no file
            terminated: {exitCode: 137, reason: OOMKilled}                     | CRASH  | ExitCode137                | code 137 (OOMKilled).
            terminated: {exitCode: 0, reason: Completed}                       | CRASH  | ExitCode0                  | code 0.
            """)
    void aContainersStateBecomesAFault(String state, Fault.Kind kind, String reason, String message) {
        Fault fault = container("state: {" + state + "}").fault();

        assertThat(fault.kind()).isEqualTo(kind);
        assertThat(fault.reason()).isEqualTo(reason);
        assertThat(fault.message()).endsWith(message);
    }

    @Test
    void aStartUnderWayIsNoFault() {
        app.withPod("initContainers", List.of(app.container("migrate", "true")));

        assertThat(read("phase: Pending").fault()).isNull();
        assertThat(read("initContainerStatuses: [{name: migrate, state: {terminated: {exitCode: 0}}}]")
                        .fault())
                .isNull();
        assertThat(container("state: {waiting: {reason: ContainerCreating}}").fault())
                .isNull();
        assertThat(container(RUNNING).fault()).isNull();
    }

    @Test
    void aCrashStandsThroughRestartsUntilThePodIsReadyAndDoesNotComeBack() {
        Fault crash = container("state: " + CRASH).fault();
        String again = RUNNING + ", restartCount: 1, lastState: " + CRASH;

        assertThat(crash.message()).isEqualTo("Container user-container exited with code 3: no database");
        assertThat(container("state: {waiting: {reason: CrashLoopBackOff}}, lastState: " + CRASH)
                        .fault())
                .isEqualTo(crash);
        assertThat(container(again).fault()).isEqualTo(crash);
        assertThat(container(again).fault()).isEqualTo(crash);
        assertThat(container(again + ", ready: true").fault()).isNull();
        assertThat(container(again).fault()).as("merely unready").isNull();
    }

    @Test
    void aCrashIsFoundThoughTheGatewayNeverSawTheContainerDown() {
        String again = RUNNING + ", restartCount: 1, lastState: " + CRASH;
        assertThat(container(again).fault()).as("just started").isNotNull();

        container(again + ", ready: true");
        assertThat(container(again.replace("restartCount: 1", "restartCount: 2"))
                        .fault())
                .isNotNull();
    }

    @Test
    void aPodWithNoRoomIsUnschedulableWhoeverSaysSo() {
        assertThat(read("conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, message: no GPU}]")
                        .fault())
                .isEqualTo(new Fault(Fault.Kind.UNSCHEDULABLE, "Unschedulable", "no GPU"));
        assertThat(read("phase: Failed, reason: OutOfcpu, message: no CPU").fault())
                .isEqualTo(new Fault(Fault.Kind.UNSCHEDULABLE, "OutOfcpu", "no CPU"));
    }

    @Test
    void anEvictedPodAndOneOnALostNodeAreLostThroughNoFaultOfTheirOwn() {
        Pod evicted = read(
                "phase: Failed, reason: Evicted, containerStatuses: [{name: user-container, containerID: c, state: "
                        + CRASH + "}]");
        nodeLost = true;
        Pod stranded = container(RUNNING + ", ready: true");

        assertThat(List.of(evicted, stranded)).allMatch(pod -> pod.lost() && !pod.ready() && pod.fault() == null);
    }

    @Test
    void aDeletedPodIsReadyBehindItsHookUntilItIsStoppedOrItsGraceIsNearlyOver() {
        deletedWith(605, 600);
        Pod held = container(RUNNING + ", ready: true");
        assertThat(held.ready()).isTrue();
        assertThat(held.endsAt()).isEqualTo(NOW.plusSeconds(595));

        deletedWith(605, 4);
        assertThat(container(RUNNING + ", ready: true").ready()).isFalse();

        deletedWith(5, 60);
        assertThat(container(RUNNING + ", ready: true").ready())
                .as("whatever the clocks say")
                .isFalse();
        assertThat(container("state: " + CRASH).fault()).isNull();
    }

    @Test
    void withNoHookHostADeletedPodEndsWithItsSleep() {
        preStop = new HookAddress(null, new KubernetesSettings.Hook("", "", 8082, ""), "").preStop();
        deletedWith(605, 603);

        Pod pod = container(RUNNING + ", ready: true");

        assertThat(pod.endsAt()).isEqualTo(NOW.plusSeconds(8));
        assertThat(pod.caveat()).contains("drain-hook.service nor .host is set");
    }

    @Test
    void anImageIdIsToldOnlyForAStartedTagAndOnlyIfItNamesARepository() {
        assertThat(container("state: {waiting: {}}, imageID: ''").imageIds()).isEmpty();
        assertThat(container(RUNNING + ", imageID: 'docker-pullable://example.com/shop@sha256:ab'")
                        .imageIds())
                .isEqualTo(Map.of("user-container", "example.com/shop@sha256:ab"));
        assertThat(container(RUNNING + ", imageID: 'sha256:cd'").imageIds()).isEqualTo(Map.of("user-container", ""));

        app.with("image", "'example.com/shop@sha256:ab'");
        assertThat(container(RUNNING + ", imageID: 'example.com/shop@sha256:ab'")
                        .imageIds())
                .isEmpty();
    }

    @Test
    void aProbeIsReadBackAsTheUserMeantItFromTheEndOfTheSecondOfTheStart() {
        app.with("readinessProbe", "{'httpGet': {'path': '/ready', 'port': 'user-port'}}");

        assertThat(container(RUNNING).address()).isEqualTo(new Address("192.0.2.1", 8080));

        Sighting.Container seen = last.containers().get(0);
        assertThat(seen.startedBy()).isEqualTo("2027-01-01T00:09:01Z");
        assertThat(seen.readiness().check()).isEqualTo(new Probe.Http(false, 8080, "/ready", List.of()));
        assertThat(seen.readiness().asSoonAsPossible()).isTrue();
    }

    @Test
    void requestsGoToAnAgentThatKServeHasInjectedButNotToAnyContainerOfThatName() {
        injected = YAML.unmarshal("---\n{name: agent, image: monitor}", Container.class);
        assertThat(container(RUNNING).address().port()).isEqualTo(8080);

        injected = YAML.unmarshal(
                "---\n{name: agent, image: kserve/agent, ports: [{name: agent-port, containerPort: 9081}]}",
                Container.class);
        assertThat(container(RUNNING).address().port()).isEqualTo(9081);
        assertThat(container(RUNNING + ", ready: true").ready())
                .as("before the agent is")
                .isFalse();
    }

    @Test
    void aParkedPodIsNeitherBrokenNorProbedButWhatWasInjectedCanSpoilIt() {
        parked = true;
        assertThat(container(UNPARSABLE).fault()).isNull();
        assertThat(last.pod().parkedWith()).isEqualTo(app.order().template().fingerprint());
        assertThat(isProbed()).isFalse();

        injected = YAML.unmarshal("---\n{name: mesh, image: proxy}", Container.class);
        Pod spoilt = read("containerStatuses: [{name: user-container, %s}, {name: mesh, state: %s}]"
                .formatted(UNPARSABLE, CRASH));
        assertThat(spoilt.fault().message()).contains("mesh");
    }

    @Test
    void aWokenPodIsProbedBeforeItsKubeletReportsItUnlessItFails() {
        woken = true;
        assertThat(container(UNPARSABLE).fault()).isNull();
        assertThat(isProbed()).isTrue();

        assertThat(container("state: {waiting: {reason: ErrImagePull}}").fault().kind())
                .isEqualTo(Fault.Kind.PULL);
        assertThat(isProbed()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(strings = {"initial delay", "init container", "unprobed side container", "injected container"})
    void whereAPassedProbeWouldProveNoStartAWokenPodWaitsForItsKubelet(String obstacle) {
        woken = true;
        switch (obstacle) {
            case "initial delay" -> app.with("readinessProbe", "{'tcpSocket': {}, 'initialDelaySeconds': 1}");
            case "init container" -> app.withPod("initContainers", List.of(app.container("migrate", "true")));
            case "unprobed side container" -> app.beside(app.container("side", "true"));
            default ->
                injected = YAML.unmarshal(
                        "---\n{name: mesh, readinessProbe: {tcpSocket: {port: 1}}, image: proxy}", Container.class);
        }

        container(UNPARSABLE);

        assertThat(EagerProbing.of(last, NOW).next(true, NOW)).isEqualTo(EagerProbing.Leave.NOT_RUNNING);
    }

    boolean isProbed() {
        return EagerProbing.of(last, NOW).next(true, NOW) instanceof EagerProbing.Send;
    }

    void deletedWith(long graceSeconds, long secondsLeft) {
        grace = graceSeconds;
        deadline = NOW.plusSeconds(secondsLeft);
    }

    Pod container(String status) {
        boolean ready = status.contains("ready: true") && deadline == null;
        return read(
                "podIP: 192.0.2.1, conditions: [{type: Ready, status: '%s'}], containerStatuses: [{name: user-container, %s}]"
                        .formatted(ready ? "True" : "False", status));
    }

    Pod read(String status) {
        var pod = PodManifest.of(app.order(), app.pod, new OwnerReference(), preStop);
        if (parked) {
            Parking.park(pod, app.order().template());
        }
        if (woken) {
            pod.getMetadata().getAnnotations().put(Marks.WOKEN, "user-container,side");
        }
        if (injected != null) {
            pod.getSpec().getContainers().add(injected);
        }
        pod.getMetadata().setUid("u");
        pod.getMetadata().setCreationTimestamp("2027-01-01T00:00:00Z");
        if (deadline != null) {
            pod.getMetadata().setDeletionTimestamp(deadline.toString());
            pod.getMetadata().setDeletionGracePeriodSeconds(grace);
        }
        pod.setStatus(YAML.unmarshal("---\n{" + status + "}", PodStatus.class));
        last = PodReading.of(pod, nodeLost, last, NOW).orElseThrow();
        return last.pod();
    }
}
