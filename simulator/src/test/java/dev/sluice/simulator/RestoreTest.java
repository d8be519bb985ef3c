package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.rollout.progress.Steering;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The database comes back without the revision that runs, and the rollout service restarts on it. */
class RestoreTest {
    final World world = World.seeded(1);
    final Settings settings = new Settings().hardLimit(4);

    @ParameterizedTest(name = "empty: {0}, autoscaler restarted too: {1}")
    @CsvSource({"true,true", "true,false", "false,true", "false,false"})
    void whatRunsStaysUntilItsManifestIsAppliedAgainAndThenHandsOverUnnoticed(boolean empty, boolean both) {
        Runnable restoreNothing = world.deployments().backUp();
        world.deploy(RolloutTest.modelServer(), settings).runFor(15);
        Runnable restoreOlder = world.deployments().backUp();
        world.clients().sendAtRandom(100, 800);
        world.runFor(60).deploy(RolloutTest.modelServer(), settings).runFor(120);
        world.deploy(RolloutTest.modelServer(), settings).runFor(200);
        List<String> running = pods();
        int before = world.clients().requests().size();
        assertThat(running).allMatch(pod -> pod.startsWith("shop-00003"));

        if (both) {
            world.sluice().killFor(5);
            world.sluice().database().empty();
        }
        (empty ? restoreNothing : restoreOlder).run();
        if (both) {
            world.runFor(100).sluice().killFor(5);
        }
        world.runFor(both ? 100 : 10);
        assertThat(pods()).containsAll(running);

        world.deploy(RolloutTest.modelServer(), settings).runFor(190);
        assertThat(world.deployments().ready().holds()).isTrue();
        assertThat(pods()).isNotEmpty().noneMatch(pod -> pod.startsWith("shop-00003"));
        assertThat(world.runFor(300).clients().requests().stream().skip(before))
                .filteredOn(request -> !request.isServed() || request.seconds() > 2)
                .extracting(request -> request.pod() + " at " + request.arrivedAt + " took " + request.seconds())
                .isEmpty();
    }

    @Test
    void soItDoesWhenAPipelineIsQuickerThanTheAutoscalersStart() {
        Runnable restoreNothing = world.deployments().backUp();
        world.deploy(RolloutTest.modelServer(), settings).runFor(15);
        world.clients().sendAtRandom(100, 200);
        int before = world.runFor(120).clients().requests().size();
        List<String> running = pods();

        world.sluice().killFor(5);
        world.sluice().database().empty();
        restoreNothing.run();
        world.deploy(RolloutTest.modelServer(), settings).runFor(60);

        assertThat(pods()).isNotEmpty().doesNotContainAnyElementsOf(running);
        assertThat(world.runFor(60).clients().requests().stream().skip(before))
                .allMatch(request -> request.isServed() && request.seconds() < 2);
    }

    @Test
    void aRolledBackCanaryThatStillDrainsStrandsNothingWhenTheAutoscalerLosesItsMemory() {
        world.deploy(RolloutTest.modelServer(), settings).runFor(15);
        world.clients().sendAtRandom(100, 200);
        world.runFor(90).deploy(RolloutTest.modelServer().serving(20), settings).runFor(20);
        world.deployments().steer(Steering.Command.ABORT);
        assertThat(world.runFor(2).cluster().pods()).anyMatch(pod -> pod.name().startsWith("shop-00002"));

        world.sluice().killFor(1);
        world.sluice().database().empty();

        assertThat(world.runFor(400).pods()).isZero();
    }

    List<String> pods() {
        return world.cluster().pods().stream().map(SimulatedPod::name).toList();
    }
}
