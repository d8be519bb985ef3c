package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BrokenRevisionTest {
    final World world = World.seeded(1);
    final App app = new App();
    final Settings settings = new Settings().hardLimit(1).window(6);

    @Test
    void requestsThatWaitForABrokenRevisionAreServedByItsFix() {
        world.deploy(app, settings).runFor(30);
        app.brokenBy(Fault.Kind.CRASH);
        world.clients().sendAtOnce(20);
        world.runFor(60).deploy(new App(), settings).runFor(10);

        assertThat(world.clients().requests()).hasSize(20).allMatch(request -> "shop-00002".equals(request.revision()));
        assertThat(world.clients().unserved()).isZero();
        assertThat(world.cluster().pods()).noneMatch(pod -> pod.name().startsWith("shop-00001"));
    }

    @ParameterizedTest
    @EnumSource(names = {"CRASH", "PULL", "CONFIG"})
    void demandNeverMultipliesBrokenPodsAndRecoveryNeedsNoOperator(Fault.Kind kind) {
        world.deploy(app, settings).runFor(30);
        app.brokenBy(kind);
        world.clients().sendAtRandom(20, 200);

        assertThat(world.runFor(150).podsBySecond().subList(34, 180)).allMatch(pods -> pods <= 1);
        assertThat(world.cluster().created()).isLessThan(20);
        assertThat(world.deployments().fault().kind()).isEqualTo(kind);

        app.brokenBy(null);
        assertThat(world.runFor(60).clients().unserved()).isZero();
        assertThat(world.deployments().fault()).isNull();
    }

    @Test
    void brokenPodsThatNobodyNeedsGoAndTheNextRequestTriesAgain() {
        world.deploy(app, settings.timeout(5)).runFor(30);
        app.brokenBy(Fault.Kind.CRASH);
        world.clients().sendAtOnce(1);
        assertThat(world.runFor(20).pods()).isZero();
        int created = world.cluster().created();

        assertThat(world.runFor(900).cluster().created()).isEqualTo(created);
        assertThat(world.deployments().fault().kind()).isEqualTo(Fault.Kind.CRASH);

        app.brokenBy(null);
        world.clients().sendAtOnce(1);
        assertThat(world.runFor(3).clients().unserved()).isEqualTo(1);
    }

    @Test
    void aNewRevisionThatNoRequestCanReachKeepsTryingByItself() {
        world.deploy(new App(), settings).runFor(5);
        world.deploy(app.brokenBy(Fault.Kind.CONFIG), settings).runFor(400);
        assertThat(world.cluster().created()).isLessThan(12);

        app.brokenBy(null);
        world.runFor(80).clients().sendAtOnce(1);
        assertThat(world.runFor(5).clients().requests().get(0).revision()).isEqualTo("shop-00002");
    }

    @Test
    void aPodThatNeverGetsReadyMissesItsDeadline() {
        world.deploy(app.brokenBy(Fault.Kind.DEADLINE), settings.progressDeadline(40))
                .runFor(39);
        assertThat(world.deployments().fault()).isNull();

        assertThat(world.runFor(3).deployments().fault().reason()).isEqualTo("ProgressDeadlineExceeded");
        assertThat(world.runFor(100).pods()).isZero();
    }

    @Test
    void aPodThatWaitsForANodeStaysAndGetsNoCompany() {
        world.deploy(app.brokenBy(Fault.Kind.UNSCHEDULABLE), settings).runFor(5);
        world.clients().sendAtRandom(10, 90);

        assertThat(world.runFor(90).cluster().created()).isEqualTo(1);
        assertThat(world.deployments().fault().kind()).isEqualTo(Fault.Kind.UNSCHEDULABLE);
        app.brokenBy(null);
        assertThat(world.runFor(30).clients().unserved()).isZero();
    }

    @Test
    void aQuotaIsNamedWhileItBindsAndItsPodsServeOn() {
        world.cluster().setQuota(3);
        world.deploy(app, settings).runFor(5);
        world.clients().keepBusy(10, 100);

        assertThat(world.runFor(30).pods()).isEqualTo(3);
        assertThat(world.deployments().fault().kind()).isEqualTo(Fault.Kind.REFUSED);
        world.cluster().setQuota(100);
        assertThat(world.runFor(30).pods()).isGreaterThanOrEqualTo(10);
        assertThat(world.deployments().fault()).isNull();
    }
}
