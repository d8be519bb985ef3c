package dev.sluice.gateway.cluster;

import static dev.sluice.gateway.Gateway.call;
import static dev.sluice.gateway.Gateway.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.pod.Pod;
import dev.sluice.gateway.Gateway;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What the autoscaler may count on, whichever runtime is behind the gateway. */
public abstract class RuntimeContract {
    /** Runs until it is signalled. */
    protected static final String IDLE = "trap 'exit 0' TERM; echo idling; sleep 600 & wait";

    protected static final String ALWAYS_READY = "{'exec': {'command': ['true']}}";

    protected abstract Gateway gateway();

    /** The test app. */
    protected abstract App app();

    @AfterEach
    void stopPods() {
        gateway().stopAll();
    }

    protected Pod start(App app) {
        assertThat(gateway().order(app.order()).started()).containsExactly(app.pod);
        return gateway().awaitPod(app.pod, pod -> true);
    }

    protected Pod startReady(App app) {
        start(app);
        return gateway().awaitPod(app.pod, Pod::ready);
    }

    protected Fault faultOf(App app) {
        start(app);
        return gateway().awaitPod(app.pod, pod -> pod.fault() != null).fault();
    }

    protected void awaitLog(Pod pod, String query, String text) {
        patiently()
                .untilAsserted(
                        () -> assertThat(gateway().logs(pod, query).body()).contains(text));
    }

    @Test
    void aPodServesAtItsAddressUntilItIsStopped() {
        App app = app().env("NAME", "world").env("GREETING", "hello $(NAME) on $(PORT) $$(NAME) $(NOBODY)");

        Pod pod = startReady(app);

        int port = pod.address().port();
        assertThat(call(pod, "/env").body().lines())
                .contains(
                        "PORT=" + port,
                        "HOSTNAME=" + app.pod,
                        "K_REVISION=" + app.revision.name(),
                        "GREETING=hello world on " + port + " $(NAME) $(NOBODY)");
        assertThat(pod.revision()).isEqualTo(app.revision);
        assertThat(pod.imageIds()).containsOnlyKeys("user-container");
        assertThat(pod.endsAt()).isNull();
        assertThat(pod.caveat()).isNull();

        gateway().stop(pod);
        gateway().awaitGone(app.pod);
        gateway().stop(pod);
        assertThat(gateway().history(app.pod)).allMatch(state -> state.fault() == null);
    }

    @Test
    void neitherARepeatedOrderNorASmallerOneNorAStaleStopTouchesAPod() {
        App app = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        Pod first = startReady(app);

        assertThat(gateway().order(app.order()).started()).containsExactly(app.pod);
        gateway().order(app.order(0));
        gateway().stop(first, "the-uid-of-an-earlier-pod");
        // The feed is in order, so whatever those did shows before this pod does.
        gateway().order(app.order(2, app.pod + "2"));
        gateway().awaitPod(app.pod + "2", Pod::ready);

        assertThat(gateway().pod(app.pod)).isEqualTo(first);
    }

    @Test
    void aCrashIsToldWithItsExitCodeAndLastWordsAndNeverFlickers() {
        App app = app().script("echo cannot reach the database >&2; sleep 1; exit 3");

        Fault fault = faultOf(app);
        gateway().awaitPod(app.pod, pod -> pod.restarts() >= 1);

        assertThat(fault.kind()).isEqualTo(Fault.Kind.CRASH);
        assertThat(fault.reason()).isEqualTo("ExitCode3");
        assertThat(fault.message()).contains("code 3", "cannot reach the database");
        assertThat(gateway().history(app.pod).stream().dropWhile(pod -> pod.fault() == null))
                .allMatch(pod -> pod.fault() != null && !pod.ready());
    }

    @Test
    void aCommandThatDoesNotExistIsAFaultOfConfiguration() {
        Fault fault = faultOf(app().with("command", "['no-such-program']"));

        assertThat(fault.kind()).isEqualTo(Fault.Kind.CONFIG);
        assertThat(fault.message()).contains("no-such-program");
    }

    @Test
    void readinessFollowsTheAppAndAFailedLivenessProbeRestartsIt() {
        App app = app().with("startupProbe", "{'tcpSocket': {}, 'periodSeconds': 1, 'failureThreshold': 120}")
                .with("readinessProbe", "{'httpGet': {'path': '/health'}, 'periodSeconds': 1, 'failureThreshold': 1}")
                .with("livenessProbe", "{'httpGet': {'path': '/health', 'port': 8080}, 'periodSeconds': 1}");
        Pod pod = startReady(app);

        call(pod, "/health?status=503");

        gateway().awaitPod(app.pod, state -> !state.ready());
        Pod again = gateway().awaitPod(app.pod, state -> state.restarts() >= 1 && state.ready());
        assertThat(again.uid()).isEqualTo(pod.uid());
        assertThat(again.fault()).isNull();
        assertThat(call(again, "/health").statusCode()).isEqualTo(200);
    }

    @Test
    void aWaitingRequestGetsAPodLongBeforeTheProbesNextTurn() {
        // A kubelet also probes out of turn in a pod's first moments.
        App app = app().env("START_MILLIS", "3000")
                .with("readinessProbe", "{'httpGet': {'path': '/health'}, 'periodSeconds': 3600}");
        Pod pod = start(app);
        awaitLog(pod, "", "listening");
        assertThat(gateway().logs(pod, "").body()).doesNotContain("probed");
        assertThat(gateway().pod(app.pod).ready()).isFalse();

        gateway().order(app.awaited().order(1));

        Pod ready = gateway().awaitPod(app.pod, Pod::ready);
        assertThat(call(ready, "/").statusCode()).isEqualTo(200);
    }

    @Test
    void noProbeReachesAnAppBeforeItsInitialDelayEvenWithARequestWaiting() {
        App app = app().awaited()
                .with(
                        "readinessProbe",
                        "{'httpGet': {'path': '/health'}, 'initialDelaySeconds': 4, 'periodSeconds': 3600}");
        Instant ordered = Instant.now();

        Pod pod = startReady(app);

        awaitLog(pod, "", "probed at");
        assertThat(gateway().logs(pod, "").body().lines().filter(line -> line.startsWith("probed at ")))
                .map(line -> Instant.ofEpochMilli(Long.parseLong(line.substring("probed at ".length()))))
                .allMatch(probed -> probed.isAfter(ordered.plus(Duration.ofSeconds(4))));
    }

    @Test
    void initContainersRunFirstAndEachContainerHasItsOwnLog() {
        App app = app().script(IDLE).with("readinessProbe", ALWAYS_READY);
        app.withPod("initContainers", List.of(app.container("migrate", "echo one; sleep 0.3; echo two; echo three")))
                .beside(app.container("agent", "echo from the side; " + IDLE));

        Pod pod = startReady(app);

        assertThat(gateway().logs(pod, "?container=migrate&tailLines=2").body()).isEqualTo("two\nthree\n");
        awaitLog(pod, "?container=agent", "from the side");
        awaitLog(pod, "?container=", "idling");
        assertThat(gateway().logs(pod, "").headers().firstValue("Content-Type").orElseThrow())
                .startsWith("text/plain");
        assertThat(gateway().logs(pod, "?container=nobody").body()).contains("migrate, user-container, agent");
        assertThat(gateway().logs(pod, "?tailLines=0").statusCode()).isEqualTo(400);
        String ofAnotherService = "/api/v1/namespaces/%s/services/other/pods/%s/logs";
        assertThat(gateway()
                        .get(ofAnotherService.formatted(app.revision.namespace(), app.pod))
                        .statusCode())
                .isEqualTo(404);
    }

    @Test
    void aLogIsReadOnFromAPositionWithEveryLineOnce() {
        String writing = "i=0; while [ $i -lt 20 ]; do echo same; sleep 0.1; i=`expr $i + 1`; done; echo end; ";
        Pod pod = start(app().script(writing + "sleep 600"));
        var read = new StringBuilder();
        var position = new AtomicReference<>("");

        patiently().until(() -> {
            var page = gateway().logs(pod, "?after=" + position.get());
            page.headers().firstValue("Sluice-Log-Position").ifPresent(next -> {
                position.set(next);
                read.append(page.body());
            });
            return read.indexOf("end\n") >= 0;
        });

        assertThat(read).hasToString("same\n".repeat(20) + "end\n");
        assertThat(gateway().logs(pod, "?after=" + position.get()).body()).isEmpty();
        assertThat(gateway().logs(pod, "?after=yesterday").statusCode()).isEqualTo(400);
    }

    @Test
    void aFailingInitContainerKeepsTheAppFromStarting() {
        App app = app();
        app.withPod("initContainers", List.of(app.container("migrate", "echo no such table; exit 7")));

        assertThat(faultOf(app).message()).contains("migrate", "code 7", "no such table");
        assertThat(gateway().pod(app.pod).imageIds()).doesNotContainKey("user-container");
    }

    /** The drain limit is ten minutes, far longer than this test waits. */
    @Test
    void aStoppedPodGoesEvenIfItsAppIgnoresSigterm() {
        App app = app().script("trap '' TERM; echo deaf; exec sleep 600").with("readinessProbe", ALWAYS_READY);
        Pod pod = startReady(app);
        awaitLog(pod, "", "deaf");

        gateway().stop(pod);

        assertThat(gateway().awaitPod(app.pod, state -> state.endsAt() != null).ready())
                .isFalse();
        gateway().awaitGone(app.pod);
    }

    @Test
    void anActivatorOnThisMachineHasEndedOnlyOnceItsOwnProcessIsGone() throws Exception {
        Process activator = new ProcessBuilder("sleep", "600").start();
        String pid = Long.toString(activator.pid());
        var placement = new Placement(Placement.Kind.PROCESS, pid, Instant.now());
        var earlierHolderOfThePid =
                new Placement(Placement.Kind.PROCESS, pid, Instant.now().minusSeconds(60));
        try {
            assertThat(gateway().hasEnded(placement)).isFalse();
            assertThat(gateway().hasEnded(earlierHolderOfThePid)).isTrue();
        } finally {
            activator.destroyForcibly().waitFor();
        }
        assertThat(gateway().hasEnded(placement)).isTrue();
    }
}
