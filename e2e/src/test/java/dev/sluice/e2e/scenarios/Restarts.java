package dev.sluice.e2e.scenarios;

import static dev.sluice.e2e.harness.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Journal;
import dev.sluice.e2e.harness.Launcher.Child;
import dev.sluice.e2e.harness.Load;
import dev.sluice.e2e.harness.Sluice;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Sluice's own processes stop and crash under load. The launcher starts them again. */
public abstract class Restarts extends Scenarios {
    protected Restarts(Sluice sluice) {
        super(sluice);
    }

    @Test
    void anActivatorThatIsStoppedServesWhatItHoldsAndMovesItsClients() throws IOException {
        Set<KeepAliveClient> clients = ConcurrentHashMap.newKeySet();
        ThreadLocal<KeepAliveClient> client = ThreadLocal.withInitial(() -> new KeepAliveClient(clients));
        try (var journal = new Journal(platform);
                App cold = sluice.app("cold")
                        .sleepingSoon()
                        .env("START_MILLIS", 1000)
                        .deploy();
                App app = sluice.app("steady")
                        .env("JOURNAL", journal.address())
                        .pods(2, 2)
                        .deploy();
                Load load = Load.fromClients(8, n -> client.get().post(app, n))) {
            Child leaving = sluice.launcher().child("activator-1");
            await("eight connections").until(() -> clients.size() == 8);
            cold.awaitAsleep();
            CompletableFuture<Answer> held = Answer.later(cold.request(0, "/"));
            await("the held request's pod").until(() -> !cold.allPods().isEmpty());

            leaving.process().destroy();

            held.join().ok();
            sluice.awaitRestartOf(leaving);
            assertThat(load.finishWithNoneLost()).hasSameSizeAs(journal.ids());
            assertThat(clients).allMatch(each -> each.activator == 1);
        }
    }

    @Test
    void aHardLimitHoldsWhicheverActivatorCrashes() {
        try (App app =
                sluice.app("exclusive").containerConcurrency(1).pods(2, 2).deploy()) {
            for (int i = 0; i < 3; i++) {
                int victim = i;
                Child crashing = sluice.launcher().child("activator-" + (victim + 1));
                // The victim gets no requests: what an app goes on with after its caller vanished can't be counted.
                try (Load load =
                        Load.fromClients(6, n -> Answer.later(app.request((victim + 1 + n % 2) % 3, "/?sleep=100")))) {
                    load.awaitMore(10);

                    crashing.process().destroyForcibly();

                    sluice.awaitRestartOf(crashing);
                    load.awaitMore(10);
                    assertThat(load.finishWithNoneLost())
                            .extracting(Answer::inFlight)
                            .containsOnly(1);
                }
            }
        }
    }

    @Test
    void aCrashedActivatorDoesNotHoldUpTheDrainOfAPodThatItUsed() throws IOException {
        try (var journal = new Journal(platform);
                App app = sluice.app("abandoned")
                        .env("JOURNAL", journal.address())
                        .pods(1, 1)
                        .deploy()) {
            Answer served = app.get("/").ok();
            Child crashing = sluice.launcher().child("activator-3");
            CompletableFuture<Answer> cut = Answer.later(app.request(2, "/?sleep=280000&id=endless"));
            await("the endless request's start").until(() -> !journal.ids().isEmpty());
            platform.delete(app, served.pod());
            await("the replacement").until(() -> !app.get("/").ok().pod().equals(served.pod()));
            assertThat(platform.stillRuns(served)).isTrue();

            crashing.process().destroyForcibly();

            assertThat(cut.join().status()).isZero();
            await("the end of the pod").until(() -> !platform.stillRuns(served));
            sluice.awaitRestartOf(crashing);
        }
    }

    @Test
    void requestsAreServedWhileTheWholeControlPlaneCrashesAndComesBack() {
        try (App app = sluice.app("survivor")
                        .rollout("step-time", "1s")
                        .pods(2, 2)
                        .deploy();
                Load load = Load.atRate(
                        20, n -> Answer.later(app.request(n % 3, "/").POST(BodyPublishers.noBody())))) {
            List<String> pods = app.servingPods();
            List<Child> crashing = Stream.of("gateway", "autoscaler", "rollout", "postgres")
                    .map(sluice.launcher()::child)
                    .toList();

            crashing.forEach(child -> child.process().destroyForcibly());
            await("an activator's admission that it has lost its feed")
                    .until(() -> Sluice.health(sluice.activators().get(0)).status() == 503);
            crashing.forEach(sluice::awaitRestartOf);

            assertThat(crashing).allSatisfy(child -> {
                assertThat(sluice.launcher().child(child.name()).ports()).isEqualTo(child.ports());
                assertThat(sluice.launcher().output()).contains(child.name() + " (pid " + child.pid() + ") exited");
            });
            await("the same pods")
                    .untilAsserted(() -> assertThat(app.servingPods()).hasSameElementsAs(pods));
            assertThat(app.env("TEXT", "after").deploy().sample(3)).containsOnly("after");
            load.finishWithNoneLost();
        }
    }

    /** Keeps one connection to the first activator, and connects to the second once it is told to close that. */
    private static final class KeepAliveClient {
        private final HttpClient http = Answer.newClient();
        private final Set<KeepAliveClient> connected;
        private volatile int activator;

        KeepAliveClient(Set<KeepAliveClient> connected) {
            this.connected = connected;
        }

        CompletableFuture<Answer> post(App app, int id) {
            return Answer.later(
                            http, app.request(activator, "/?sleep=100&id=" + id).POST(BodyPublishers.noBody()))
                    .thenApply(answer -> {
                        connected.add(this);
                        if (answer.header("Connection").equalsIgnoreCase("close")) {
                            activator = 1;
                        }
                        return answer;
                    });
        }
    }
}
