package dev.sluice.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.progress.Rollout;
import dev.sluice.rollout.progress.Steering;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RolloutTest {
    static final String OLD = "shop-00001";
    static final String NEW = "shop-00002";

    World world = World.seeded(1);
    double deployedAt;

    /** Pods that take 8 s to start and carry 20 requests a second. */
    static App modelServer() {
        return new App().startingIn(8).serving(0.2).withJitter(0.2).withWorkers(4);
    }

    @ParameterizedTest
    @CsvSource({"1,true", "2,true", "3,true", "1,false", "2,false", "3,false"})
    void aNewRevisionUnderFullLoadIsUneventful(long seed, boolean hard) {
        world = World.seeded(seed);
        Settings settings = hard ? new Settings().hardLimit(4) : new Settings().target(4);
        int pods = underLoad(200, settings).pods();

        deploy(modelServer(), settings);
        assertThat(finish()).isLessThan(60 + 2 * 8);

        assertThat(world.runFor(120).deployments().rollout().message()).contains("within the margin");
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 1);
        assertThat(since().stream().map(Request::pod))
                .containsAll(
                        world.cluster().pods().stream().map(SimulatedPod::name).toList());
        assertThat(mostPodsSince()).isLessThanOrEqualTo(2 * pods + 4);
        assertThat(world.deployments().status().latestReady()).isEqualTo(NEW);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void aRevisionThatFailsAFifthOfItsRequestsIsRolledBackAfterAFewErrors(long seed) {
        world = World.seeded(seed);
        underLoad(200, new Settings().hardLimit(4));
        deploy(modelServer().failing(0.2), new Settings().hardLimit(4));
        finish();
        int created = world.runFor(10).cluster().created();

        assertThat(world.runFor(60).deployments().rollout().phase()).isEqualTo(Rollout.Phase.ROLLED_BACK);
        assertThat(since()).filteredOn(request -> !request.isServed()).hasSizeBetween(3, 20);
        assertThat(world.deployments().ready().failed()).isTrue();
        assertThat(world.deployments().ready().message()).contains("is worse than shop-00001: the canary failed");
        assertThat(world.deployments().status().latestReady()).isEqualTo(OLD);
        assertThat(world.cluster().pods()).allMatch(pod -> pod.name().startsWith(OLD));
        assertThat(world.cluster().created()).isLessThanOrEqualTo(created + 2);
    }

    @Test
    void aRevisionThatIsTwiceAsSlowIsRolledBack() {
        underLoad(50, new Settings().hardLimit(4));
        deploy(modelServer().serving(0.4), new Settings().hardLimit(4));
        finish();

        assertThat(world.deployments().ready().message()).contains("slower than the stable side's median");
    }

    @Test
    void whereThatIsAllowedItGetsThePodsItNeedsBeforeTheTraffic() {
        var settings = new Settings().hardLimit(4).rollout("latency-margin", "300");
        underLoad(200, settings);
        deploy(modelServer().serving(0.4), settings);
        finish();

        assertThat(world.runFor(120).pods()).isBetween(27, 34);
        assertThat(since()).allMatch(request -> request.isServed() && request.queuedSeconds() < 0.5);
    }

    @Test
    void anOutageOfBothSidesIsNotTheCanarysFault() {
        App old = modelServer();
        App fresh = modelServer();
        world.deploy(old, new Settings().hardLimit(4)).runFor(10).clients().sendAtRandom(200, 900);
        world.runFor(100);
        deploy(fresh, new Settings().hardLimit(4));
        world.time().after(20, () -> List.of(old, fresh).forEach(app -> app.failing(0.3)));
        finish();

        assertThat(world.deployments().rollout().phase()).isEqualTo(Rollout.Phase.SUCCEEDED);
    }

    @Test
    void anIdleServiceIsPromotedOnceReadyAndAQuietOneWithinAMinute() {
        world.deploy(modelServer(), new Settings()).runFor(100);
        deploy(modelServer(), new Settings());
        assertThat(finish()).isLessThan(10);
        assertThat(world.deployments().rollout().message()).contains("evidence is thin");

        world.clients().sendAtRandom(0.2, 300);
        world.runFor(30);
        deploy(modelServer(), new Settings());
        assertThat(finish()).isBetween(45.0, 60.0);
        assertThat(world.deployments().rollout().message()).contains("evidence is thin");
    }

    @Test
    void thinEvidenceCanWaitForApproval() {
        var settings = new Settings().rollout("on-thin-evidence", "pause");
        world.deploy(modelServer(), settings).runFor(100);
        deploy(modelServer(), settings);

        assertThat(world.runFor(900).deployments().rollout().hold()).isEqualTo(Rollout.Hold.AWAITING_APPROVAL);
        assertThat(world.deployments().shares().of(NEW)).isLessThan(100);
        world.deployments().steer(Steering.Command.RESUME);
        finish();
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(100);
    }

    @Test
    void missingReportsPauseTheRolloutAndRestartsResumeItWithItsEvidence() {
        underLoad(50, new Settings().hardLimit(4));
        deploy(modelServer(), new Settings().hardLimit(4));
        world.runUntil(() -> world.deployments().shares().of(NEW) == 20, 60);
        world.runFor(3).activators().get(0).mute(120);
        long judged = world.runFor(5)
                .deployments()
                .rollout()
                .canary()
                .evidence()
                .errors()
                .canary()
                .all();
        world.sluice().killFor(10);
        world.deployments().killFor(20);

        assertThat(world.runFor(110).deployments().shares().of(NEW)).isEqualTo(20);
        assertThat(world.deployments()
                        .rollout()
                        .canary()
                        .evidence()
                        .errors()
                        .canary()
                        .all())
                .isEqualTo(judged)
                .isPositive();
        finish();
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(100);
    }

    @Test
    void aFixForAStableSideThatFailsEverythingGoesOutWithoutSteps() {
        App old = modelServer();
        world.deploy(old, new Settings().hardLimit(4)).runFor(10).clients().sendAtRandom(100, 400);
        world.runFor(100);
        old.failing(1);
        deploy(modelServer(), new Settings().hardLimit(4));

        assertThat(finish()).isLessThan(25);
    }

    @Test
    void aCanaryThatCrashesIsRolledBackAndTriedAgainOnlyWhenSomeoneAsks() {
        underLoad(20, new Settings().hardLimit(4));
        App crashing = modelServer().brokenBy(Fault.Kind.CRASH);
        deploy(crashing, new Settings().hardLimit(4));
        assertThat(finish()).isLessThan(20);
        crashing.brokenBy(null);

        assertThat(world.runFor(200).deployments().ready().reason()).isEqualTo("RevisionFailed");
        assertThat(world.cluster().pods()).allMatch(pod -> pod.name().startsWith(OLD));
        world.deployments().steer(Steering.Command.RETRY);
        finish();
        assertThat(world.runFor(1).deployments().ready().holds()).isTrue();
        assertThat(since()).allMatch(Request::isServed);
    }

    @Test
    void anAbortLateInTheRolloutFindsTheStableSideReady() {
        underLoad(200, new Settings().hardLimit(4).window(6));
        deploy(
                modelServer(),
                new Settings().hardLimit(4).rollout("canary-steps", "10,80").rollout("pause-at", "80"));
        world.runFor(300);
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(80);
        world.deployments().steer(Steering.Command.ABORT);

        assertThat(finish()).isLessThan(1);
        world.runFor(60);
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 1);
    }

    @Test
    void haltingKeepsTheEvidenceInViewUntilAPersonActs() {
        var settings = new Settings().hardLimit(4).rollout("on-failure", "halt");
        underLoad(100, settings);
        deploy(modelServer().failing(0.2), settings);

        assertThat(world.runFor(120).deployments().ready().reason()).isEqualTo("RolloutHalted");
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(5);
        world.deployments().steer(Steering.Command.PROMOTE);
        finish();
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(100);
    }

    @Test
    void blueGreenNeverMixesVersions() {
        var settings = new Settings().hardLimit(4).rollout("strategy", "blue-green");
        underLoad(200, settings);
        deploy(modelServer(), settings);
        finish();
        world.runFor(30);

        double firstNew = since().stream()
                .filter(request -> NEW.equals(request.revision()))
                .findFirst()
                .orElseThrow()
                .arrivedAt();
        assertThat(since())
                .allMatch(request -> request.isServed() && request.seconds() < 1)
                .noneMatch(request -> OLD.equals(request.revision()) && request.arrivedAt() > firstNew + 0.1);
    }

    @Test
    void editedPercentagesAndAnUndoFollowCapacityToo() {
        var settings = new Settings().hardLimit(4);
        underLoad(200, settings);
        deploy(modelServer(), settings);
        finish();
        world.runFor(70).deployments().edit(settings.pin(OLD, 60));
        assertThat(finish()).isBetween(7.0, 12.0);
        assertThat(world.deployments().shares().percents()).isEqualTo(Map.of(OLD, 60, NEW, 40));

        world.runFor(150).deployments().undo(NEW);
        assertThat(finish()).isBetween(7.0, 12.0);
        assertThat(world.runFor(70).deployments().shares().of(NEW)).isEqualTo(100);
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 1);
    }

    @Test
    void aThirdRevisionInMidRolloutSendsNothingToASideThatHasShrunk() {
        var settings = new Settings().hardLimit(4).rollout("max-surge", "2");
        underLoad(200, settings);
        deploy(modelServer(), settings);
        world.runUntil(() -> world.deployments().shares().of(NEW) >= 50, 200);
        world.deploy(modelServer(), settings);
        finish();

        assertThat(world.deployments().shares().of("shop-00003")).isEqualTo(100);
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 1.5);
    }

    @ParameterizedTest
    @CsvSource({"40,4,500", "4,0,35"})
    void theSurgeBudgetHoldsThroughARolloutAndItsAbort(int pods, int surge, int rate) {
        var settings = new Settings().hardLimit(4).scale(pods, pods).rollout("max-surge", "" + surge);
        underLoad(rate, settings).cluster().setQuota(pods + surge);
        deploy(modelServer(), settings);
        world.runUntil(() -> world.deployments().shares().of(NEW) >= 50, 200);
        world.deployments().steer(Steering.Command.ABORT);
        finish();
        world.deployments().steer(Steering.Command.RETRY);
        finish();

        assertThat(world.runFor(20).deployments().ready().holds()).isTrue();
        assertThat(world.cluster().refusals()).isZero();
        assertThat(world.cluster().pods())
                .hasSize(pods)
                .allMatch(pod -> pod.name().startsWith(NEW));
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 3);
    }

    @Test
    void aSingleSlotHoldsItsRequestsThroughTheSwapAndABadRevisionGivesItBack() {
        var settings = new Settings().hardLimit(4).scale(1, 1).rollout("max-surge", "0");
        underLoad(5, settings).cluster().setQuota(1);
        deploy(modelServer(), settings);
        finish();
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(100);

        world.deploy(modelServer().brokenBy(Fault.Kind.CRASH), settings);
        finish();
        assertThat(world.runFor(60).cluster().pods())
                .singleElement()
                .matches(pod -> pod.name().startsWith(NEW));
        assertThat(world.cluster().refusals()).isZero();
        assertThat(since()).allMatch(Request::isServed);
    }

    @Test
    void aRolloutThatAQuotaBlocksSaysSoAndNamesTheSetting() {
        var settings = new Settings().hardLimit(4).scale(4, 4);
        underLoad(30, settings).cluster().setQuota(4);
        deploy(modelServer(), settings);

        assertThat(world.runFor(60).deployments().ready().reason()).isEqualTo("RolloutBlocked");
        assertThat(world.deployments().ready().message()).contains("sluice.dev/max-surge");
        assertThat(since()).allMatch(request -> request.isServed() && request.seconds() < 1);

        world.deployments().edit(settings.rollout("max-surge", "0"));
        finish();
        assertThat(world.deployments().shares().of(NEW)).isEqualTo(100);
    }

    @Test
    void aRestartThatHasNotHeardFromTheAutoscalerLeavesATightRolloutAsItIs() {
        var settings = new Settings().hardLimit(4).scale(10, 10).rollout("max-surge", "0");
        underLoad(100, settings);
        deploy(modelServer(), settings);
        world.runUntil(() -> world.deployments().shares().of(NEW) >= 70, 250);
        var asked = world.deployments().status().rollouts().walk();
        world.sluice().killFor(5);
        world.runFor(0.1).deployments().killFor(1);

        assertThat(world.runFor(2)
                        .deployments()
                        .status()
                        .rollouts()
                        .walk()
                        .bounds()
                        .get(NEW)
                        .ceiling())
                .isGreaterThanOrEqualTo(asked.bounds().get(NEW).ceiling());
        finish();
        assertThat(since()).allMatch(Request::isServed);
    }

    @Test
    void aCanaryThatHangsIsNotPromoted() {
        underLoad(50, new Settings().target(4));
        deploy(modelServer().serving(1000), new Settings().target(4).scale(0, 4));

        assertThat(world.runFor(180).deployments().shares().of(NEW)).isEqualTo(5);
    }

    @Test
    void aFixBesideAPinnedRevisionSendsNothingMoreToTheBadLatest() {
        var settings = new Settings().hardLimit(4);
        underLoad(100, settings);
        deploy(modelServer(), settings.pin(OLD, 90));
        finish();
        deploy(modelServer(), new Settings().hardLimit(4));
        world.runUntil(
                () -> {
                    assertThat(world.deployments().shares().of(NEW)).isLessThanOrEqualTo(10);
                    return !world.deployments().isRollingOut();
                },
                200);

        assertThat(world.deployments().rollout().canary().stable()).isEqualTo(OLD);
        assertThat(world.deployments().shares().of("shop-00003")).isEqualTo(100);
    }

    @Test
    void aDeployDuringAnUndoDoesNotGoBackToWhatWasUndone() {
        var settings = new Settings().hardLimit(4);
        underLoad(100, settings);
        deploy(modelServer(), settings);
        finish();
        world.runFor(20).deployments().undo(null);
        world.runFor(2).deploy(modelServer().failing(0.5), settings);
        finish();

        assertThat(world.deployments().shares().of(OLD)).isEqualTo(100);
    }

    @Test
    void anUndoIntoASingleSlotGivesItBackIfItsRevisionNoLongerStarts() {
        var settings = new Settings().hardLimit(4).scale(1, 1).rollout("max-surge", "0");
        App old = modelServer();
        world.deploy(old, settings).runFor(10).clients().sendAtRandom(5, 400);
        deploy(modelServer(), settings);
        finish();
        old.brokenBy(Fault.Kind.CRASH);
        world.runFor(20).deployments().undo(null);
        finish();

        assertThat(world.runFor(60).deployments().shares().of(NEW)).isEqualTo(100);
        assertThat(since()).allMatch(Request::isServed);
    }

    World underLoad(int rate, Settings settings) {
        world.deploy(modelServer(), settings).runFor(10).clients().sendAtRandom(rate, 700);
        return world.runFor(150);
    }

    void deploy(App app, Settings settings) {
        deployedAt = world.time().now();
        world.deploy(app, settings);
    }

    double finish() {
        return world.runUntil(() -> !world.deployments().isRollingOut(), 300);
    }

    /** The requests since the deploy, but for those of the last seconds, which may still be open. */
    List<Request> since() {
        return world.clients().requests().stream()
                .filter(request -> request.arrivedAt() > deployedAt
                        && request.arrivedAt() < world.time().now() - 3)
                .toList();
    }

    int mostPodsSince() {
        return Collections.max(world.podsBySecond()
                .subList((int) deployedAt, world.podsBySecond().size()));
    }
}
