package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.simulator.Cluster.Parking;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class StandbyTest {
    final World world = World.seeded(1);
    final App app = new App().startingIn(1).serving(0.01);
    final Settings settings = new Settings().hardLimit(1).window(6).standby(2);

    @Test
    void aWakeTakesAParkedPodWhoseReplacementWaitsForIt() {
        List<String> parked = asleep();
        int created = world.cluster().created();

        Request request = wake(0.5);

        assertThat(request.seconds()).isLessThan(0.2);
        assertThat(request.pod()).isIn(parked);
        assertThat(world.cluster().created()).isEqualTo(created);
        assertThat(world.runFor(4).parked()).hasSize(2);
        assertThat(world.sluice().standby()).isEqualTo("2 of 2 standby pods parked");
    }

    @Test
    void parkedPodsMissNoDeadlineAndCostNoTicks() {
        settings.progressDeadline(20);
        List<String> parked = asleep();

        assertThat(world.runFor(600).sluice().isAtRest()).isTrue();
        assertThat(parked()).isEqualTo(parked);
        assertThat(wake(1).pod()).isIn(parked);
        assertThat(world.deployments().fault()).isNull();
    }

    @Test
    void aBurstTakesThemFirstAndMaxScaleCountsThem() {
        settings.scale(0, 4);
        List<String> parked = asleep();
        app.serving(0.5);

        world.clients().keepBusy(30, 30);
        world.runFor(25);

        assertThat(world.cluster().pods().stream().map(SimulatedPod::name))
                .hasSize(4)
                .containsAll(parked);
        assertThat(world.sluice().standby()).isEqualTo("0 of 2 standby pods parked: max-scale counts them too");
        assertThat(world.runFor(60).parked()).hasSize(2);
        assertThat(world.mostPods()).isEqualTo(4);
    }

    @Test
    void aRestartKeepsThemAndAddsNone() {
        List<String> parked = asleep();
        int created = world.cluster().created();

        world.sluice().killFor(3);

        assertThat(world.runFor(30).pods()).isEqualTo(2);
        assertThat(world.cluster().created()).isEqualTo(created);
        assertThat(wake(1).pod()).isIn(parked);
    }

    @Test
    void oneThatIsEvictedOrLostGoesAtOnceAndIsReplaced() {
        List<String> parked = asleep();

        world.cluster().evict(world.parked().get(0), 300);
        world.cluster().lose(world.parked().get(1));

        assertThat(world.runFor(0.5).cluster().pods()).noneMatch(pod -> parked.contains(pod.name()));
        assertThat(world.runFor(2).parked()).hasSize(2);
    }

    @Test
    void theyMoveToTheRevisionThatHasTheTraffic() {
        asleep();

        world.deploy(app, settings).runFor(40);

        assertThat(world.pods()).isEqualTo(2);
        assertThat(parked()).hasSize(2).allMatch(name -> name.startsWith("shop-00002"));
    }

    @Test
    void aTargetAtZeroPercentHasNone() {
        asleep();

        world.deploy(app, settings.pin("shop-00001", 0)).runFor(40);

        assertThat(parked()).hasSize(2).allMatch(name -> name.startsWith("shop-00002"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void aRolloutTakesTheirRoom(int surge) {
        world.deploy(app, settings.scale(4, 0).rollout("max-surge", "" + surge)).runFor(30);
        assertThat(world.pods()).isEqualTo(6);

        world.deploy(app, settings).runFor(0.5);
        world.runUntil(
                () -> {
                    assertThat(world.pods()).isLessThanOrEqualTo(4 + surge);
                    return world.deployments().shares().of("shop-00002") == 100;
                },
                60);

        assertThat(world.runFor(30).deployments().rollout().phase()).isEqualTo(Rollout.Phase.SUCCEEDED);
        assertThat(world.parked()).hasSize(2);
    }

    @Test
    void theyGiveTheirQuotaToANewRevision() {
        world.cluster().setQuota(2);
        settings.rollout("max-surge", "10");
        asleep();

        world.deploy(app, settings).runFor(40);

        assertThat(world.deployments().status().latestReady()).isEqualTo("shop-00002");
        assertThat(parked()).hasSize(2).allMatch(name -> name.startsWith("shop-00002"));
    }

    @ParameterizedTest
    @EnumSource(names = {"CREATE_REFUSED", "WAKE_REFUSED", "UNKNOWN"})
    void wherePodsCannotBeParkedTheyStartAsEver(Parking policy) {
        world.cluster().setParking(policy);
        world.deploy(app, settings).runFor(30);

        assertThat(wake(2).seconds()).isBetween(0.9, 1.2);
        assertThat(world.sluice().standby())
                .startsWith("0 of 2 standby pods parked: ")
                .containsAnyOf("refuses", "only Kubernetes");
        assertThat(world.runFor(600).podsBySecond().subList(60, 630))
                .filteredOn(pods -> pods > 0)
                .hasSizeLessThan(3);
        assertThat(world.deployments().fault()).isNull();
        assertThat(world.cluster().created() + world.cluster().refusals()).isLessThan(16);
    }

    @Test
    void aPolicyThatComesLaterCostsAWakeNoMoreThanAnOrdinaryStart() {
        asleep();
        world.cluster().setParking(Parking.WAKE_REFUSED);

        assertThat(wake(2).seconds()).isBetween(0.9, 1.2);
        assertThat(world.parked()).isEmpty();

        world.cluster().setParking(Parking.ALLOWED);
        assertThat(world.runFor(70).sluice().standby()).isEqualTo("2 of 2 standby pods parked");
    }

    @Test
    void oneThatIsReportedOnlyAfterItsRefusalGoesToo() {
        world.cluster().setParking(Parking.WAKE_REFUSED);
        world.deploy(app, settings).runFor(55).sluice().stallPodFeed(12);

        assertThat(world.runFor(20).pods()).isZero();
    }

    @Test
    void aBrokenRevisionUsesThemUpAndGetsNoMore() {
        asleep();
        app.brokenBy(Fault.Kind.CRASH);

        world.clients().sendAtRandom(1, 100);

        assertThat(world.runFor(100).parked()).isEmpty();
        assertThat(world.sluice().standby()).endsWith("none is added until a pod starts");
    }

    List<String> asleep() {
        world.deploy(app, settings).runFor(30);
        assertThat(world.pods()).isEqualTo(2);
        assertThat(world.parked()).hasSize(2);
        return parked();
    }

    List<String> parked() {
        return world.parked().stream().map(SimulatedPod::name).toList();
    }

    Request wake(double seconds) {
        world.clients().sendAtOnce(1);
        Request request = world.runFor(seconds).clients().requests().get(0);
        assertThat(request.isServed()).isTrue();
        return request;
    }
}
