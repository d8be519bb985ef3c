package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.autoscaler.scale.Reason;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverloadTest {
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aTenfoldStepGetsThePodsItNeedsAndNotHundreds(long seed) {
        World world = World.seeded(seed);
        world.deploy(new App().startingIn(3).serving(0.2), new Settings().hardLimit(4))
                .runFor(5);
        world.clients().sendAtRandom(second -> second < 60 ? 20 : 200, 120);

        assertThat(world.runFor(119).pods()).isBetween(14, 19);
        assertThat(world.runFor(10).mostPods()).isLessThanOrEqualTo(30);
        assertThat(world.clients().unserved()).isZero();
        assertThat(world.clients().requests())
                .filteredOn(request -> request.seconds() > 1)
                .hasSizeLessThan(2500);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 2})
    void aBacklogBehindASlowStartIsNoReasonForAPodExplosion(double warmUpSeconds) {
        World world = World.seeded(1);
        var app = new App().startingIn(25).serving(0.1).warmingUpFor(warmUpSeconds);
        world.deploy(app, new Settings().hardLimit(10)).runFor(120);
        assertThat(world.pods()).isZero();
        world.clients().sendAtRandom(100, 120);

        assertThat(world.runFor(130).mostPods()).isLessThanOrEqualTo(6);
        assertThat(world.clients().unserved()).isZero();
    }

    @Test
    void aTargetFarAboveWhatAPodCarriesStillGetsItsPods() {
        World world = World.seeded(1);
        world.deploy(new App().startingIn(3).serving(0.2).withJitter(0.2).withWorkers(4), new Settings())
                .runFor(5);
        world.clients().sendAtRandom(second -> second < 30 ? 10 : 200, 600);

        assertThat(world.runFor(595).pods()).isBetween(11, 20);
        assertThat(world.runFor(10).mostPods()).isLessThanOrEqualTo(45);
        assertThat(world.clients().requests())
                .filteredOn(request -> request.arrivedAt() > 70)
                .allMatch(request -> request.seconds() < 1);
    }

    @Test
    void aTargetFarTooHighIsFoundOutAlsoWhenTheOverloadIsTheFirstTraffic() {
        World world = World.seeded(2);
        world.deploy(new App().startingIn(3).serving(0.2).withWorkers(4), new Settings())
                .runFor(5);
        world.clients().sendAtRandom(100, 400);

        assertThat(world.runFor(395).pods()).isBetween(6, 12);
        assertThat(world.runFor(10).clients().requests())
                .filteredOn(request -> request.arrivedAt() > 60)
                .allMatch(request -> request.seconds() < 1);
    }

    @Test
    void workThatBecomesSlowerIsNotMistakenForAFullPod() {
        World world = World.seeded(1);
        var app = new App().serving(0.005);
        world.deploy(app, new Settings()).runFor(5);
        world.clients().sendAtRandom(20, 120);
        world.time().after(30, () -> app.serving(2).withJitter(0.3));

        assertThat(world.runFor(130).mostPods()).isEqualTo(1);
    }

    @Test
    void podsThatAddNoThroughputStopComing() {
        World world = World.seeded(1);
        var app = new App().startingIn(2).serving(0.1);
        world.deploy(app, new Settings().hardLimit(4).timeout(20)).runFor(5);
        world.clients().sendAtRandom(100, 400);
        world.time().after(60, () -> app.sharing(60));

        int afterHalfAMinute = world.runFor(90).pods();
        assertThat(world.sluice().decision().reason()).isEqualTo(Reason.NO_GAIN);
        assertThat(world.runFor(120).pods())
                .isLessThanOrEqualTo(2 * afterHalfAMinute)
                .isLessThan(80);
        app.sharing(Double.POSITIVE_INFINITY);
        assertThat(world.runFor(180).pods()).isBetween(4, 6);
    }

    @Test
    void slowRequestsAreNotTakenForPodsThatAddNothing() {
        World world = World.seeded(1);
        world.deploy(new App().startingIn(5).serving(30), new Settings().hardLimit(4))
                .runFor(10);
        world.clients().sendAtRandom(second -> second < 200 ? 1 : 10, 500);

        assertThat(world.runFor(600).clients().unserved()).isZero();
        assertThat(world.sluice().database().decisions()).noneMatch(decision -> decision.reason() == Reason.NO_GAIN);
    }

    @Test
    void callersWhoWaitForEachAnswerGetASlotEachAsInKnative() {
        World world = World.seeded(1);
        world.deploy(new App().startingIn(2).serving(0.2), new Settings().hardLimit(1))
                .runFor(5);
        world.clients().keepBusy(20, 200);

        assertThat(world.runFor(12).pods()).isBetween(20, 29);
        assertThat(world.runFor(180).pods()).isEqualTo(29);
        assertThat(world.mostPods()).isEqualTo(29);
    }

    @Test
    void aBatchOfLongRequestsGetsAPodEach() {
        World world = World.seeded(1);
        world.deploy(new App().startingIn(2).serving(120), new Settings().hardLimit(1))
                .runFor(5);
        world.clients().sendAtOnce(50);

        assertThat(world.runFor(150).clients().unserved()).isZero();
        assertThat(world.mostPods()).isBetween(50, 72);
    }

    @Test
    void aBacklogDoesNotCrushTheFirstPod() {
        World world = World.seeded(1);
        world.deploy(
                        new App().startingIn(3).failingAbove(200),
                        new Settings().target(50).initialScale(0))
                .runFor(5);
        world.clients().sendAtRandom(700, 30);

        assertThat(world.runFor(40).clients().unserved()).isZero();
    }

    @Test
    void aTargetIsNoLimitWhenNoMorePodsCanCome() {
        World world = World.seeded(1);
        world.deploy(new App().serving(0.5), new Settings().target(10).scale(0, 1))
                .runFor(5);
        world.clients().keepBusy(100, 60);

        assertThat(world.runFor(65).clients().requests())
                .filteredOn(request -> request.arrivedAt() > 20)
                .isNotEmpty()
                .allMatch(request -> request.queuedSeconds() < 0.01);
    }

    @Test
    void constantLoadSettlesWithoutACollapseAndEndsAtZeroOnSchedule() {
        World world = World.seeded(1);
        world.deploy(new App().startingIn(2).serving(0.2).withJitter(0.3), new Settings().hardLimit(10))
                .runFor(5);
        world.clients().sendAtRandom(500, 300);

        int settled = world.runFor(299).pods();
        assertThat(settled).isBetween(14, 16);
        assertThat(world.podsBySecond().subList(20, 300))
                .allMatch(pods -> pods >= settled - 1 && pods <= 1.5 * settled);
        assertThat(world.runFor(55).pods()).isPositive();
        assertThat(world.runFor(15).pods()).isZero();
    }

    @Test
    void requestsPerSecondKeepTheirMeaning() {
        World world = World.seeded(1);
        world.deploy(new App().serving(0.01), new Settings().requestsPerSecond(20))
                .runFor(5);
        world.clients().sendAtRandom(105, 200);

        assertThat(world.runFor(190).pods()).isEqualTo(8);
    }

    @Test
    void overTheWholeSetSluiceQueuesNoMoreThanTheBaselineAtHalfTheExcess() {
        var total = Comparison.total(Comparison.rows(7));

        assertThat(total.sluice().queueing())
                .isLessThanOrEqualTo(total.knative().queueing());
        assertThat(total.sluice().excess()).isLessThanOrEqualTo(total.knative().excess() / 2);
    }
}
