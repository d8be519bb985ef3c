package dev.sluice.rollout;

import static dev.sluice.rollout.Story.brief;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.contract.plan.ServicePlan;
import dev.sluice.contract.plan.Split;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.service.ServiceStatus;
import dev.sluice.rollout.traffic.Route;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class TrafficTest {
    static final Fault CRASH = new Fault(Fault.Kind.CRASH, "ExitCode3", "exited with 3: no database");
    static final String MIN_2 = "autoscaling.knative.dev/min-scale: 2";

    final Story shop = new Story();

    @Test
    void untilItHasBeenRoutableAServiceRoutesToWhatItWaitsFor() {
        shop.deploy(1).sees(1, 0, false, Map.of(), CRASH);
        assertThat(shop.shares()).isEqualTo("shop-00001=100");
        assertThat(shop.deploy(2).shares()).isEqualTo("shop-00002=100");
        assertThat(shop.planned()).containsExactly("shop-00002");
    }

    @Test
    void oneUnreadyOrMissingTargetBlocksTheWholeUpdate() {
        shop.deploy(1).ready(1, 1).activatorsCatchUp();
        shop.deploy(2, "", "{revisionName: shop-00001, percent: 100, tag: old}, {revisionName: shop-00002, tag: new}");
        assertThat(shop.plan().splits()).hasSize(1);

        shop.ready(2, 1);
        assertThat(shop.plan().splits())
                .extracting(split -> split.publicHosts().get(0))
                .containsExactly(
                        "shop.default.example.com", "old-shop.default.example.com", "new-shop.default.example.com");
        assertThat(shop.plan().splits().get(2).shares()).containsExactly(new Split.Share("shop-00002", 100));

        shop.deploy(2, "", "{percent: 50}, {revisionName: shop-00009, percent: 50}");
        assertThat(shop.ready()).isEqualTo("False RevisionMissing");
        assertThat(shop.shares()).isEqualTo("shop-00001=100");
    }

    @Test
    void aReserveRevisionIsWokenToItsMinScaleBeforeItGetsTraffic() {
        shop.deploy(1, MIN_2, "")
                .ready(1, 2)
                .activatorsCatchUp()
                .deploy(2)
                .ready(2, 1)
                .activatorsCatchUp();
        assertThat(shop.planned()).containsExactly("shop-00002");

        shop.deploy(2, "", "{revisionName: shop-00001, percent: 100}").ready(1, 1);
        assertThat(shop.shares()).isEqualTo("shop-00002=100");
        assertThat(shop.ready(1, 2).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.activatorsCatchUp().planned()).containsExactly("shop-00001");
    }

    @Test
    void aFailedLatestRevisionStaysPlannedAndMayRecover() {
        shop.deploy(1).ready(1, 1).activatorsCatchUp().deploy(2).sees(2, 0, false, Map.of(), CRASH);
        assertThat(brief(shop.revision(2).conditions(), "ContainerHealthy")).isEqualTo("False ExitCode3");
        assertThat(shop.ready()).isEqualTo("False RevisionFailed");
        assertThat(shop.service.status().conditions().get(1).message()).contains("no database");
        assertThat(shop.planned()).containsExactly("shop-00001", "shop-00002");

        assertThat(shop.ready(2, 1).activatorsCatchUp().ready()).isEqualTo("True");
        assertThat(shop.shares()).isEqualTo("shop-00002=100");
    }

    @Test
    void aRevisionThatBreaksLaterSaysSoUntilAFixIsApplied() {
        shop.deploy(1).ready(1, 1).activatorsCatchUp().sees(1, 0, true, Map.of(), CRASH);
        assertThat(shop.ready()).isEqualTo("False RevisionFailed");
        assertThat(shop.deploy(2).ready()).isEqualTo("Unknown Deploying");
    }

    @Test
    void lackOfRoomIsNoFailure() {
        var full = new Fault(Fault.Kind.UNSCHEDULABLE, "Unschedulable", "0/3 nodes have a GPU");
        assertThat(shop.deploy(1).sees(1, 0, false, Map.of(), full).ready()).isEqualTo("Unknown Unschedulable");

        shop.sees(1, 2, true, Map.of(), new Fault(Fault.Kind.REFUSED, "FailedCreate", "quota"))
                .activatorsCatchUp();
        assertThat(shop.ready()).isEqualTo("True");
        assertThat(brief(shop.service.status().conditions(), "FullyScaled")).isEqualTo("False FailedCreate");
    }

    @Test
    void goingClusterLocalTakesEffectEvenWhileTheRouteIsBlocked() {
        shop.deploy(1).ready(1, 1).activatorsCatchUp();
        shop.apply(Story.manifest(
                "labels: {networking.knative.dev/visibility: cluster-local}",
                "",
                "containers: [{image: app}]",
                "{revisionName: shop-00002, percent: 100}"));
        assertThat(shop.plan().splits())
                .singleElement()
                .satisfies(split -> assertThat(split.publicHosts()).isEmpty());
    }

    @Test
    void anOldNameWithItsOldTemplateRollsBack() {
        Function<String, String> named =
                image -> Story.manifest("", "name: shop-00001", "containers: [{image: " + image + "}]", "");
        shop.apply(named.apply("one"))
                .ready(1, 1)
                .activatorsCatchUp()
                .deploy(2)
                .ready(2, 1)
                .activatorsCatchUp();
        assertThatThrownBy(() -> shop.apply(named.apply("other"))).hasMessageContaining("revisions never change");

        assertThat(shop.apply(named.apply("one")).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.deploy(3).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.service.definition().latestCreated()).isEqualTo("shop-00004");
    }

    @Test
    void whateverHappensThePlanStaysSoundAndHealsInTheEnd() {
        for (int seed = 0; seed < 100; seed++) {
            var random = new Random(seed);
            var story = new Story(
                            Map.of("gc", Map.of("min-non-active-revisions", "1", "max-non-active-revisions", "2")))
                    .deploy(0);
            for (int step = 0; step < 40; step++) {
                ServicePlan before = story.plan();
                Route routed = story.service.status().route();
                disturb(story, random);
                checkRules(story, before, routed, "seed " + seed + ", step " + step);
            }
            story.deploy(99)
                    .ready((int) story.service.definition().templateGeneration(), 1)
                    .activatorsCatchUp();
            assertThat(story.ready()).as("seed " + seed).isEqualTo("True");
            assertThat(story.planned()).as("seed " + seed).hasSize(1);
        }
    }

    static void disturb(Story story, Random random) {
        List<String> planned = story.planned();
        int some = planned.isEmpty()
                ? 0
                : (int) story.service
                        .revision(planned.get(random.nextInt(planned.size())))
                        .generation();
        int percent = 50 * random.nextInt(3);
        String pinned = "{revisionName: %s, percent: %d, tag: a}, {percent: %d}"
                .formatted(
                        Story.name(1
                                + random.nextInt(
                                        (int) story.service.definition().templateGeneration() + 1)),
                        percent,
                        100 - percent);
        story.now = story.now.plus(Duration.ofHours(random.nextInt(20)));
        switch (random.nextInt(6)) {
            case 0 ->
                story.deploy(random.nextInt(3), random.nextBoolean() ? MIN_2 : "", random.nextBoolean() ? pinned : "");
            case 1 -> story.sees(some, 0, false, Map.of(), CRASH);
            case 2, 3 -> story.ready(some, random.nextInt(3));
            default -> story.activatorsCatchUp();
        }
    }

    static void checkRules(Story story, ServicePlan before, Route routed, String where) {
        ServicePlan plan = story.plan();
        ServiceStatus status = story.service.status();
        for (Split split : plan.splits()) {
            assertThat(split.shares().stream().mapToInt(Split.Share::percent).sum())
                    .as(where)
                    .isEqualTo(100);
            assertThat(split.shares())
                    .as(where)
                    .allMatch(share -> share.percent() > 0 && story.planned().contains(share.revision()));
        }
        boolean same = plan.splits().equals(before.splits())
                && plan.revisions().equals(before.revisions())
                && Objects.equals(plan.walk(), before.walk());
        assertThat(Long.signum(plan.version() - before.version())).as(where).isEqualTo(same ? 0 : 1);
        if (routed.established()) {
            assertThat(status.route().assignments())
                    .as(where)
                    .allMatch(target -> routed.names(target.revisionName())
                            || story.service
                                    .revision(target.revisionName())
                                    .findings()
                                    .ready());
        }
        if (story.ready().equals("True")) {
            assertThat(status.served()).as(where).isEqualTo(status.route().assignments());
        }
        Service settled = story.service;
        assertThat(story.settle().service).as(where).isEqualTo(settled);
    }
}
