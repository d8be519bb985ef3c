package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DrainTest {
    final World world = World.seeded(1);
    final App app = new App().startingIn(5);

    @Test
    void theIdlePodsGoAndTheBusyOneIsNeverSignalled() {
        var settings = new Settings().hardLimit(1).scale(4, 4);
        world.deploy(app.serving(120), settings).runFor(10);
        world.clients().sendAtOnce(1);
        world.runFor(2);
        world.deployments().override(1, 1);

        assertThat(world.runFor(3).cluster().pods()).singleElement().matches(pod -> pod.inFlight() == 1);
        assertThat(world.runFor(120).clients().unserved()).isZero();
    }

    @Test
    void aDrainingPodReturnsToWorkWhenLoadComesBack() {
        var settings = new Settings().hardLimit(1).scale(2, 2);
        world.deploy(app.serving(60), settings).runFor(10);
        world.clients().sendAtOnce(2);
        world.runFor(2);
        for (int pods : new int[] {1, 2}) {
            world.deployments().override(pods, pods);
            world.runFor(5);
        }

        assertThat(world.runFor(100).pods()).isEqualTo(2);
        assertThat(world.cluster().created()).isEqualTo(2);
    }

    @Test
    void noPodStopsWhileAnActivatorHasNotHeardThatItGoes() {
        SimulatedActivator late = world.addActivator();
        var settings = new Settings().scale(4, 4);
        world.deploy(app, settings).runFor(10);
        world.clients().sendAtRandom(100, 60);
        late.stallFeed(20);
        world.deployments().override(1, 1);

        assertThat(world.runFor(19).pods()).isEqualTo(4);
        assertThat(world.runFor(3).pods()).isEqualTo(1);
        assertThat(world.runFor(60).clients().unserved()).isZero();
    }

    @Test
    void aPodOnALostNodeIsReplacedAndDoesNotCountTowardTheMaximum() {
        world.deploy(app, new Settings().scale(2, 2)).runFor(10);
        SimulatedPod lost = world.cluster().pods().iterator().next();
        world.activators().get(0).mute(60);
        world.cluster().lose(lost);

        assertThat(world.runFor(1).cluster().pods()).hasSize(2).doesNotContain(lost);
    }

    @Test
    void anActivatorThatHasEndedIsNotWaitedFor() {
        SimulatedActivator doomed = world.addActivator();
        world.deploy(app, new Settings().window(6)).runFor(7);
        doomed.kill();

        assertThat(world.runFor(10).pods()).isZero();
    }

    @Test
    void anEvictedPodThatCannotBeSparedServesUntilItsReplacementIsReady() {
        world.deploy(app, new Settings().scale(1, 1)).runFor(10);
        world.clients().sendAtRandom(20, 30);
        SimulatedPod evicted = world.cluster().pods().iterator().next();
        world.cluster().evict(evicted, 300);

        assertThat(world.runFor(4).pods()).isEqualTo(2);
        assertThat(world.runFor(3).cluster().pods()).hasSize(1).doesNotContain(evicted);
        assertThat(world.runFor(30).clients().requests()).allMatch(request -> request.queuedSeconds() == 0);
    }

    @Test
    void anEvictedPodDrainsBeforeItsGraceEndsThoughNoReplacementIsReady() {
        world.deploy(app, new Settings().scale(1, 1)).runFor(10);
        world.clients().sendAtRandom(20, 60);
        app.startingIn(40);
        world.cluster().evict(world.cluster().pods().iterator().next(), 20);

        assertThat(world.runFor(90).clients().unserved()).isZero();
    }
}
