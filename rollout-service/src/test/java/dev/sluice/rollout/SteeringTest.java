package dev.sluice.rollout;

import static dev.sluice.rollout.progress.Steering.Command.ABORT;
import static dev.sluice.rollout.progress.Steering.Command.PAUSE;
import static dev.sluice.rollout.progress.Steering.Command.PROMOTE;
import static dev.sluice.rollout.progress.Steering.Command.RESUME;
import static dev.sluice.rollout.progress.Steering.Command.RETRY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.contract.plan.Split;
import dev.sluice.rollout.progress.Steering;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.service.Editor;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.service.Service;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Commands on an idle service, whose rollouts wait only for pods and people. */
class SteeringTest {
    final Story shop = new Story();

    @BeforeEach
    void runFirstRevision() {
        shop.deploy(1).ready(1, 1).activatorsCatchUp();
    }

    @Test
    void aPausedRolloutMovesNothingAndEachCommandIsRecordedOnceWithWhoAsked() {
        shop.deploy(2);
        twice(PAUSE);
        assertThat(shop.ready(2, 1).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.ready()).isEqualTo("Unknown RolloutPaused");

        twice(RESUME);
        assertThat(shop.shares()).isEqualTo("shop-00002=100");
        assertThat(shop.service.events())
                .filteredOn(event -> "ana".equals(event.actor()))
                .extracting(Event::reason)
                .containsExactly(Event.Reason.ROLLOUT_PAUSED, Event.Reason.ROLLOUT_RESUMED);
    }

    @Test
    void anAbortedRevisionStaysOutThroughOtherEditsUntilItIsRetried() {
        shop.deploy(2);
        twice(ABORT);
        assertThat(shop.ready()).isEqualTo("False RolledBack");
        assertThat(shop.planned()).containsExactly("shop-00001");
        assertThatThrownBy(() -> obey(PROMOTE)).hasMessageContaining("Retry it");

        shop.deploy(2, "", "{percent: 100, tag: now}").activatorsCatchUp();
        assertThat(shop.planned()).containsExactly("shop-00001");
        assertThat(shop.service.status().latestReady()).isEqualTo("shop-00001");

        twice(RETRY);
        assertThat(shop.ready(2, 1).activatorsCatchUp().ready()).isEqualTo("True");
        assertThat(shop.shares()).isEqualTo("shop-00002=100");
    }

    @Test
    void anAbortedChangeOfPercentagesHoldsAgainstTheSpec() {
        shop.deploy(2, "", "{revisionName: shop-00001, percent: 50}, {revisionName: shop-00002, percent: 50}");
        twice(ABORT);

        assertThat(shop.ready(2, 1).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.ready()).isEqualTo("False RolledBack");
        twice(RETRY);
        assertThat(shop.ready(2, 1).shares()).isEqualTo("shop-00001=50 shop-00002=50");
    }

    @Test
    void anUndoGoesBackWithoutEditingTheSpecAndTheNextDeployStartsFromThere() {
        shop.deploy(2).ready(2, 1).activatorsCatchUp();
        Definition written = shop.service.definition();
        for (int times = 0; times < 2; times++) {
            shop.service = editor().undo(shop.service, null);
            shop.settle().activatorsCatchUp();
        }

        assertThat(shop.shares()).isEqualTo("shop-00001=100");
        assertThat(shop.service.definition()).isEqualTo(written);
        assertThat(shop.ready()).isEqualTo("True");
        assertThat(Story.brief(shop.service.status().conditions(), "FollowsSpec"))
                .isEqualTo("False Undone");
        assertThat(shop.deploy(3).shares()).isEqualTo("shop-00001=100");
        assertThat(shop.ready(3, 1).shares()).isEqualTo("shop-00003=100");
    }

    @Test
    void blueGreenShowsTheNewRevisionOnAPreviewTagAndSwitchesWhenApproved() {
        String metadata = "annotations: {sluice.dev/strategy: blue-green, sluice.dev/pause-at: 0}";
        shop.apply(Story.manifest(metadata, "", "containers: [{image: next}]", "{percent: 100}, {tag: preview}"));
        shop.ready(2, 1).activatorsCatchUp();

        assertThat(shop.ready()).isEqualTo("Unknown RolloutPaused");
        assertThat(shop.shares()).isEqualTo("shop-00001=100");
        assertThat(shop.plan().splits().get(1).shares()).containsExactly(new Split.Share("shop-00002", 100));
        twice(PROMOTE);
        assertThat(shop.shares()).isEqualTo("shop-00002=100");
    }

    void twice(Steering.Command command) {
        obey(command);
        Service once = shop.service;
        obey(command);
        assertThat(shop.service).isEqualTo(once);
    }

    void obey(Steering.Command command) {
        shop.service = editor().steer(shop.service, command);
        shop.settle().activatorsCatchUp();
    }

    Editor editor() {
        return new Editor("ana", shop.now, () -> 0);
    }
}
