package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.autoscaler.scale.Reason;
import dev.sluice.rollout.progress.Rollout;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HpaTest {
    World world = World.seeded(1);

    /** At a target of 50%, one pod for every 5 requests a second. */
    static App app() {
        return new App().startingIn(4).serving(0.1).withJitter(0.2).withWorkers(1);
    }

    @Test
    void theHpasCountIsTheDemandAndNeverFallsToZero() {
        int pods = underLoad(new Settings().cpu(50), 200);

        assertThat(pods).isBetween(8, 10);
        assertThat(world.sluice().decision().sentence())
                .isEqualTo(
                        "%d pods: its HorizontalPodAutoscaler asks for %d, to keep CPU at 50%% of the request",
                        pods, pods);
        assertThat(world.runFor(200).pods()).as("within the HPA's five minutes").isGreaterThanOrEqualTo(8);
        assertThat(world.runFor(300).pods()).isOne();
        assertThat(world.sluice().decision().reason()).isEqualTo(Reason.MIN_SCALE);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aFlappingHpaLosesNoRequest(long seed) {
        world = World.seeded(seed);
        world.deploy(app().serving(1).withWorkers(8), new Settings().cpu(200).scaleDownDelay(0))
                .runFor(10);
        world.clients().sendAtRandom(second -> second % 60 < 30 ? 16 : 3, 300);
        world.runFor(330);

        assertThat(world.cluster().created()).isGreaterThan(15);
        assertThat(world.clients().unserved()).isZero();
    }

    @Test
    void maxScaleBoundsIt() {
        assertThat(underLoad(new Settings().cpu(50).scale(2, 6), 200)).isEqualTo(6);
        assertThat(world.mostPods()).isEqualTo(6);
    }

    @Test
    void initialScaleIsKeptForAWindow() {
        world.deploy(app(), new Settings().cpu(50).initialScale(3).scaleDownDelay(0));

        assertThat(world.runFor(60).pods()).isEqualTo(3);
        assertThat(world.runFor(30).pods()).isOne();
    }

    @Test
    void podsThatAFloorBroughtStayWhileTheyAreAtWork() {
        world.deploy(app(), new Settings().cpu(50).scaleDownDelay(0)).runFor(10);
        world.deployments().override(8, 0);
        world.runFor(20).clients().keepBusy(4, 120);
        world.runFor(30).deployments().override(0, 0);

        assertThat(world.runFor(60).podsBySecond().subList(30, 120)).containsOnly(8);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNewRevisionHasItsPodsBeforeItsTrafficAndKeepsThem(boolean fromHpa) {
        underLoad(fromHpa ? new Settings().cpu(50) : new Settings().target(0.7), 600);
        double deployedAt = world.time().now();
        int before = world.clients().requests().size();
        world.deploy(app(), new Settings().cpu(50).scaleDownDelay(0));
        world.runUntil(world.deployments()::isRollingOut, 30);
        world.runUntil(() -> !world.deployments().isRollingOut(), 120);
        int endedAt = (int) world.time().now();
        world.runFor(deployedAt + 450 - endedAt);

        assertThat(world.deployments().rollout().phase()).isEqualTo(Rollout.Phase.SUCCEEDED);
        List<Request> requests = world.clients().requests();
        assertThat(requests.subList(before, requests.size()))
                .allMatch(request -> request.isServed() && request.seconds() < 1.5);
        assertThat(world.podsBySecond().subList(endedAt, endedAt + 200)).allMatch(pods -> pods >= 7);
    }

    @Test
    void aFailingRevisionIsRolledBackToPodsThatWereKept() {
        underLoad(new Settings().cpu(50).scaleDownDelay(0), 400);
        world.deploy(app().failing(0.3), new Settings().cpu(50)).runFor(100);

        assertThat(world.deployments().rollout().phase()).isEqualTo(Rollout.Phase.ROLLED_BACK);
        assertThat(world.cluster().pods())
                .hasSizeGreaterThanOrEqualTo(7)
                .allMatch(pod -> pod.name().startsWith(RolloutTest.OLD));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aRestartRemovesNoPodWhileItWaitsForTheCount(boolean databaseLost) {
        int pods = underLoad(new Settings().cpu(50), 200);
        if (databaseLost) {
            world.sluice().database().empty();
        }
        world.sluice().killFor(3);
        world.runFor(60);

        assertThat(world.podsBySecond().subList(210, 270)).allMatch(now -> now >= pods);
        assertThat(world.sluice().decision().reason()).isEqualTo(Reason.HPA);
    }

    @Test
    void withoutMetricsNoPodGoesAndTheDecisionSaysWhy() {
        int pods = underLoad(new Settings().cpu(50), 200);
        world.sluice().hpas().loseMetrics();

        assertThat(world.runFor(900).pods()).isEqualTo(pods);
        assertThat(world.sluice().decision().sentence())
                .endsWith("its HorizontalPodAutoscaler is not scaling: it has no metrics");
    }

    /** Ramps up to 40 requests a second, and returns the pods at second 210. */
    private int underLoad(Settings settings, int seconds) {
        world.deploy(app(), settings).runFor(10);
        world.clients().sendAtRandom(second -> Math.min(40, 2 + second / 3), seconds);
        return world.runFor(200).pods();
    }
}
