package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.autoscaler.scale.Reason;
import java.util.List;
import org.junit.jupiter.api.Test;

class FloorsTest {
    final World world = World.seeded(1);
    final App app = new App().startingIn(2);

    @Test
    void initialScaleIsKeptThroughTheDelayAndThenGoesOnTime() {
        world.deploy(app, new Settings().initialScale(3).scaleDownDelay(600)).runFor(125);
        assertThat(world.pods()).isEqualTo(3);
        assertThat(world.sluice().decision().sentence())
                .isEqualTo("3 pods: load needs 0, but 3 were asked for 2m2s ago and scale-down-delay is 10m");

        assertThat(world.runFor(475).pods()).isEqualTo(3);
        assertThat(world.runFor(6).pods()).isZero();
    }

    @Test
    void aNewRevisionKeepsItsInitialScaleAndTheReplacedOneFreesItsPodsAtOnce() {
        var settings = new Settings().initialScale(3).scaleDownDelay(600);
        world.deploy(app, settings).runFor(30).deploy(app, settings).runFor(5);

        assertThat(world.cluster().pods()).hasSize(3).allMatch(pod -> pod.name().startsWith("shop-00002-deployment-"));
        assertThat(world.runFor(500).pods()).isEqualTo(3);
    }

    @Test
    void anAutoscalerKilledInsideTheDelayKeepsTheSamePodsAtTheSameTimes() {
        World unharmed = World.seeded(1);
        for (World run : List.of(world, unharmed)) {
            run.deploy(new App(), new Settings().target(4).window(6).scaleDownDelay(90))
                    .runFor(10);
            run.clients().keepBusy(20, 20);
            run.runFor(20 + 6 + 60);
        }
        assertThat(world.pods()).isGreaterThanOrEqualTo(8);
        world.sluice().killFor(5);

        assertThat(world.runFor(200).podsBySecond())
                .isEqualTo(unharmed.runFor(200).podsBySecond());
        assertThat(world.pods()).isZero();
    }

    @Test
    void aFloorThatIsLiftedTakesNoPodThatIsAtWork() {
        world.deploy(RolloutTest.modelServer(), new Settings().hardLimit(4)).runFor(15);
        world.deployments().override(15, 0);
        world.runFor(30).clients().sendAtRandom(200, 60);
        world.runFor(20).deployments().override(0, 0);

        assertThat(world.runFor(1).sluice().decision().sentence()).contains("but the last seconds needed");
        assertThat(world.runFor(30).podsBySecond().subList(60, 95)).allMatch(pods -> pods >= 13);
    }

    @Test
    void aRestartBetweenBurstsChangesNothing() {
        World unharmed = World.seeded(1);
        for (World run : List.of(world, unharmed)) {
            run.deploy(new App(), new Settings().target(10).scaleDownDelay(600)).runFor(10);
            for (int burst = 0; burst < 4; burst++) {
                run.time().after(120 * burst, () -> run.clients().keepBusy(70, 20));
            }
        }
        world.time().after(200, () -> world.sluice().killFor(10));

        assertThat(world.runFor(230).podsBySecond())
                .isEqualTo(unharmed.runFor(230).podsBySecond());
        assertThat(world.pods()).isGreaterThanOrEqualTo(10);
    }

    @Test
    void aRestartWithAnEmptyDatabaseRemovesNoPod() {
        world.deploy(app, new Settings().target(4).scaleDownDelay(60)).runFor(10);
        world.clients().keepBusy(20, 20);
        int pods = world.runFor(30).pods();
        world.sluice().killFor(3);
        world.sluice().database().empty();

        assertThat(world.runFor(100).pods()).isEqualTo(pods).isGreaterThan(5);
        assertThat(world.runFor(60).pods()).isZero();
    }

    @Test
    void aStalledGatewayMultipliesNoPods() {
        world.deploy(app, new Settings().scale(1, 3)).runFor(10);
        world.sluice().stallPodFeed(100);
        world.deployments().override(3, 3);

        assertThat(world.runFor(120).cluster().created()).isEqualTo(3);
    }

    @Test
    void aLoweredMinimumGoesThroughTheDelay() {
        var settings = new Settings().scale(4, 0).scaleDownDelay(120);
        world.deploy(app, settings).runFor(300);
        world.deployments().override(1, 0);

        assertThat(world.runFor(115).pods()).isEqualTo(4);
        assertThat(world.runFor(15).pods()).isEqualTo(1);
    }

    @Test
    void aWakeGoesStraightToTheActivationScaleAndTheLastPodIsRetained() {
        world.deploy(
                app,
                new Settings().initialScale(0).activationScale(3).window(10).retention(30));
        assertThat(world.runFor(5).pods()).isZero();
        world.clients().sendAtOnce(1);

        assertThat(world.runFor(0.2).pods()).isEqualTo(3);
        assertThat(world.runFor(30).pods()).isEqualTo(1);
        assertThat(world.sluice().decision().reason()).isEqualTo(Reason.RETENTION);
        assertThat(world.runFor(20).pods()).isZero();
    }

    @Test
    void aSlowStartOutlivesItsCallerAndIdlenessBeginsWhenItIsReady() {
        world.deploy(
                        app.startingIn(180),
                        new Settings().initialScale(0).window(30).timeout(10))
                .runFor(5);
        world.clients().sendAtOnce(1);

        assertThat(world.runFor(195).pods()).isEqualTo(1);
        assertThat(world.cluster().created()).isEqualTo(1);
        assertThat(world.runFor(30).pods()).isZero();
    }

    @Test
    void anIdleServiceCostsNoWritesWithOrWithoutPodsAndNorDoesARestart() {
        for (int minScale : new int[] {0, 2}) {
            World idle = World.seeded(1);
            idle.deploy(app, new Settings().hardLimit(4).scale(minScale, 0).scaleDownDelay(30))
                    .runFor(10);
            idle.clients().sendAtRandom(30, 20);
            int writes = idle.runFor(300).sluice().database().writes();

            assertThat(idle.runFor(3600).sluice().database().writes()).isEqualTo(writes);
            idle.sluice().killFor(3);
            assertThat(idle.runFor(60).sluice().database().writes()).isEqualTo(writes);
            assertThat(idle.pods()).isEqualTo(minScale);
        }
    }

    @Test
    void aSilentActivatorStopsEveryScaleDown() {
        SimulatedActivator second = world.addActivator();
        world.deploy(app, new Settings().target(4).window(6)).runFor(5);
        world.clients().keepBusy(20, 30);
        int pods = world.runFor(29).pods();
        second.mute(120);

        assertThat(world.runFor(115).pods()).isGreaterThanOrEqualTo(pods);
        assertThat(world.runFor(40).pods()).isZero();
    }
}
