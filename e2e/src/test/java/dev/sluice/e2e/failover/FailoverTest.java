package dev.sluice.e2e.failover;

import static dev.sluice.e2e.harness.Patience.await;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Answer;
import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Command;
import dev.sluice.e2e.harness.Faults;
import dev.sluice.e2e.harness.Faults.Lasting;
import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.harness.Launcher;
import dev.sluice.e2e.harness.Load;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Faults in an installed Sluice with two replicas of everything, each under load and in mid-rollout. */
@Tag("cluster")
@Tag("long")
@EnabledIfEnvironmentVariable(named = "KUBECONFIG", matches = ".+")
class FailoverTest {
    private static final String[] CONTROLLERS = {"autoscaler", "rollout", "gateway"};

    @AutoClose
    static Installed sluice;

    final Faults faults = new Faults(sluice);

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        sluice.install("--set=replicas=2");
    }

    @Test
    void standbysTakeOverFromKilledLeaders() {
        try (App sleeper = sleeper("kill");
                Shop shop = shop("kill")) {
            for (String controller : CONTROLLERS) {
                sleeper.awaitAsleep();
                shop.beginRollout();
                String holder = faults.leaseHolder(controller);
                faults.kill(faults.leader(controller));
                Answer woken = sleeper.get("/").ok();

                System.out.printf(
                        "The %s was killed, and a wake took %d ms%n",
                        controller, woken.took().toMillis());
                assertThat(woken.took()).isLessThan(ofSeconds(10));
                await("a new leader").until(() -> !holder.equals(faults.leaseHolder(controller)));
                shop.finishRollout();
                faults.awaitRecovery(CONTROLLERS);
            }
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("Three leaders killed");
        }
    }

    @Test
    void servicesOutlastTheWholeControlPlane() {
        try (Shop shop = shop("alone")) {
            shop.beginRollout();
            try (Lasting gone = faults.stop("autoscaler", "rollout", "gateway", "postgres")) {
                shop.runFor(120);
            }
            shop.finishRollout();
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("The control plane gone for 2 minutes");
        }
    }

    @Test
    void withoutPostgresServicesWakeAndScaleAndWritesAreRefused() {
        try (App sleeper = sleeper("outage")
                        .containerConcurrency(1)
                        .scaling("max-scale", 3)
                        .deploy();
                App late = sluice.app("late");
                Shop shop = shop("stored")) {
            sleeper.awaitAsleep();
            shop.beginRollout();
            late.apply().ok();
            try (Lasting gone = faults.stop("postgres")) {
                Answer refused = late.env("TEXT", "never acknowledged").apply();
                assertThat(refused.status()).isEqualTo(503);
                assertThat(refused.text()).contains("database");
                try (Load callers = Load.fromClients(6, n -> Answer.later(sleeper.request(0, "/?sleep=200")))) {
                    await("more pods").until(() -> sleeper.servingPods().size() == 3);
                    callers.finishWithNoneLost();
                }
                shop.runFor(120);
                assertThat(sleeper.allPods()).isEmpty();
            }
            shop.finishRollout();

            // New leaders know only what Postgres does.
            faults.stop("rollout").close();
            await("the acknowledged write")
                    .untilAsserted(() -> assertThat(late.status()
                                    .path("latestCreatedRevisionName")
                                    .asString())
                            .isEqualTo("late-00001"));
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("Postgres stopped for 2 minutes");
        }
    }

    @Test
    void leadersRefillAPostgresThatComesBackEmpty() {
        try (Shop shop = shop("refilled")) {
            shop.beginRollout();
            emptyPostgres();
            shop.finishRollout();

            faults.stop("rollout").close();
            await("the service").untilAsserted(() -> shop.app.awaitReadyCondition("True"));
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("Postgres emptied under its leaders");
        }
    }

    @Test
    void whatRunsOutlastsAnOlderBackupOrNoneAndIsTakenOverOnceAppliedAgain() throws IOException {
        try (Shop shop = shop("restored")) {
            String backup =
                    Launcher.newDirectory("backup").resolve("sluice.dump").toString();
            postgres("pg_dump", "--format=custom", "--file=" + backup);
            shop.beginRollout();
            List<Runnable> disasters = List.of(
                    () -> postgres("pg_restore", "--clean", "--if-exists", "--single-transaction", backup),
                    this::emptyPostgres);
            for (Runnable disaster : disasters) {
                List<String> running = names(shop.runningPods());
                try (Lasting gone = faults.stop("autoscaler", "rollout")) {
                    disaster.run();
                }
                await("the alert")
                        .ignoreExceptions()
                        .untilAsserted(() -> assertThat(sluice.metrics(faults.leader("autoscaler")))
                                .containsPattern("sluice_autoscaler_services_stranded\\S* 1"));
                shop.runFor(15);
                assertThat(names(shop.runningPods())).containsAll(running);

                shop.app.apply().ok();
                shop.app.awaitReadyCondition("True");
                await("the end of the stranded pods")
                        .until(() -> shop.runningPods().size() == Shop.PODS
                                && names(shop.runningPods()).stream().noneMatch(running::contains));
                assertThat(shop.app.sample(10)).containsOnly("release 1");
            }
            shop.finishWithNoneLost("An older backup, then an empty database");
        }
    }

    @Test
    void anUnreachableApiServerCostsNoRequestAndNoPod() {
        try (Shop shop = shop("cut-off")) {
            shop.beginRollout();
            try (Lasting away = faults.cutOffTheApiServer()) {
                shop.runFor(60);
            }
            shop.finishRollout();
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("The API server unreachable for 1 minute");
        }
    }

    @Test
    void aLeaderThatWasFrozenPastItsLeaseDoesNothingMoreAndEnds() {
        try (Shop shop = shop("frozen")) {
            shop.beginRollout();
            for (String controller : CONTROLLERS) {
                Pod leader = faults.leader(controller);
                String holder = faults.leaseHolder(controller);
                int restarts = faults.restarts(leader);
                try (Lasting frozen = faults.freeze(leader)) {
                    await("a new leader").until(() -> !holder.equals(faults.leaseHolder(controller)));
                    shop.runFor(6);
                }
                await("the deposed leader's end").until(() -> faults.restarts(leader) > restarts);
            }
            shop.finishRollout();
            faults.awaitRecovery(CONTROLLERS);
            shop.requireNoPodWasReplacedOrDoubled();
            shop.finishWithNoneLost("Three leaders frozen and resumed");
        }
    }

    @Test
    void anUpgradeRestartsEveryPodAndEvictionsComplete() {
        try (Shop shop = shop("upgraded")) {
            Command.fed("""
                    apiVersion: policy/v1
                    kind: PodDisruptionBudget
                    metadata: {name: upgraded}
                    spec:
                      maxUnavailable: 1
                      selector: {matchLabels: {serving.knative.dev/service: upgraded}}
                    """, "kubectl", "--namespace", sluice.platform().namespace(), "apply", "-f", "-")
                    .ok();
            shop.beginRollout();
            List<String> before = ownPods();
            Installed.helm(
                            "upgrade",
                            "sluice",
                            "helm/sluice",
                            "--reuse-values",
                            "--set-string=podAnnotations.upgraded=yes")
                    .ok();
            for (Pod pod : shop.runningPods()) {
                var victim = sluice.client().pods().resource(pod);
                await("the budget's leave").ignoreExceptions().until(() -> victim.get() == null || victim.evict());
                await("the eviction").until(() -> victim.get() == null);
            }
            await("new pods for Sluice").until(() -> ownPods().stream().noneMatch(before::contains));
            faults.awaitRecovery(Installed.SERVICES.toArray(String[]::new));
            shop.finishRollout();
            shop.finishWithNoneLost("An upgrade, and every pod evicted");
        }
    }

    /** Each in turn, so that one of them owned the slots. */
    @Test
    void aKilledActivatorTakesOnlyItsOwnConnectionsAndTheLimitHolds() {
        try (Shop shop = shop("limited")) {
            shop.beginRollout();
            shop.load.finishWithNoneLost();
            List<Answer> all = new ArrayList<>();
            for (int victim = 0; victim < 2; victim++) {
                List<Pod> activators = sluice.pods("activator");
                Pod killed = activators.get(victim);
                int restarts = faults.restarts(killed);
                try (Load spared = straightTo(activators.get(1 - victim), shop.app);
                        Load struck = straightTo(killed, shop.app)) {
                    spared.awaitMore(300);
                    faults.kill(killed);
                    await("its restart").until(() -> faults.restarts(killed) > restarts);
                    await("its return")
                            .until(() -> struck.awaitMore(100).stream().allMatch(Answer::isOk));
                    all.addAll(spared.finishWithNoneLost());
                    assertThat(struck.answers()).allMatch(answer -> answer.isOk() || answer.status() == 0);
                    all.addAll(struck.answers().stream().filter(Answer::isOk).toList());
                }
            }
            shop.app.awaitReadyCondition("True");
            Map<Integer, Long> byInFlight =
                    all.stream().collect(Collectors.groupingBy(Answer::inFlight, Collectors.counting()));
            System.out.printf(
                    "Each activator killed: the other lost none, the slowest %d ms; requests by the number in their pod: %s%n",
                    all.stream()
                            .mapToLong(answer -> answer.took().toMillis())
                            .max()
                            .orElseThrow(),
                    byInFlight);
            assertThat(byInFlight.keySet()).contains(Shop.LIMIT).allMatch(inFlight -> inFlight <= Shop.LIMIT);
        }
    }

    private Shop shop(String name) {
        return new Shop(sluice, name);
    }

    private App sleeper(String name) {
        return sluice.app("sleeper-" + name).sleepingSoon().deploy();
    }

    private static Load straightTo(Pod activator, App app) {
        URI address = URI.create("http://" + activator.getStatus().getPodIP() + ":8080/?sleep=50");
        return Load.atRate(
                100,
                n -> Answer.later(Shop.mixed(n, HttpRequest.newBuilder(address).header("Host", app.host()))));
    }

    private void emptyPostgres() {
        try (Lasting gone = faults.stop("postgres")) {
            Command.run("find", Installed.postgresVolume().toString(), "-mindepth", "1", "-delete")
                    .ok();
        }
    }

    private void postgres(String program, String... arguments) {
        String password = sluice.client()
                .secrets()
                .inNamespace(Installed.NAMESPACE)
                .withName("sluice-postgres")
                .require()
                .getData()
                .get("password");
        String host = sluice.pods("postgres").get(0).getStatus().getPodIP();
        // By standard input, so that a failure doesn't print it.
        String script = "PGPASSWORD=$(cat) exec \"$@\"";
        List<String> words = new ArrayList<>(
                List.of("sh", "-c", script, "sh", program, "--host=" + host, "--username=sluice", "--dbname=sluice"));
        words.addAll(List.of(arguments));
        Command.fed(
                        new String(Base64.getDecoder().decode(password), StandardCharsets.UTF_8),
                        words.toArray(String[]::new))
                .ok();
    }

    private List<String> ownPods() {
        return names(Installed.SERVICES.stream()
                .flatMap(name -> sluice.pods(name).stream())
                .toList());
    }

    private static List<String> names(List<Pod> pods) {
        return pods.stream().map(pod -> pod.getMetadata().getName()).toList();
    }
}
