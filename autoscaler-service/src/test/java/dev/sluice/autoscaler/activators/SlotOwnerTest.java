package dev.sluice.autoscaler.activators;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.load.ActivatorReport.Phase;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Placement;
import dev.sluice.contract.route.SlotOwner;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class SlotOwnerTest {
    static final RevisionId REVISION = new RevisionId(new ServiceId("default", "shop"), "shop-00001", "uid");

    Instant now = Instant.ofEpochSecond(1_800_000_000);
    Activators activators = new Activators(List.of(), now);
    long sequence;

    @Test
    void theOwnerStaysThroughJoinsAndIsSucceededUnderAHigherEpochWhenItLeaves() {
        report("a", Phase.SERVING);
        SlotOwner first = activators.slotOwner(REVISION, null, false, now);
        report("b", Phase.SERVING);
        SlotOwner joined = activators.slotOwner(REVISION, first, true, now);
        assertThat(joined.epoch()).isEqualTo(first.epoch());
        assertThat(joined.owner()).isEqualTo("a");

        report("a", Phase.LEAVING);
        SlotOwner next = activators.slotOwner(REVISION, joined, true, now);
        assertThat(next.owner()).isEqualTo("b");
        assertThat(next.epoch()).isGreaterThan(first.epoch());
        assertThat(next.activators()).extracting(SlotOwner.Peer::id).containsExactly("a", "b");
    }

    @Test
    void aSilentActivatorIsWaitedForOnlyWhereItMayHoldASlot() {
        report("a", Phase.SERVING);
        report("silent", Phase.SERVING);
        SlotOwner before = activators.slotOwner(REVISION, null, false, now);
        now = now.plusSeconds(10);
        report("a", Phase.SERVING);

        assertThat(activators.slotOwner(REVISION, before, true, now)).isEqualTo(before);
        assertThat(activators.slotOwner(REVISION, null, true, now).activators()).hasSize(2);
        assertThat(activators.slotOwner(REVISION, null, false, now).activators())
                .extracting(SlotOwner.Peer::id)
                .containsExactly("a");
    }

    @Test
    void anEpochThatWasNeverStoredIsStillSurpassedAfterARestart() {
        report("a", Phase.SERVING);
        long lost = activators.slotOwner(REVISION, null, false, now).epoch();
        now = now.plusSeconds(1);
        activators = new Activators(activators.identities(), now);

        assertThat(activators.slotOwner(REVISION, null, true, now).epoch()).isGreaterThan(lost);
    }

    void report(String id, Phase phase) {
        var placement = new Placement(Placement.Kind.PROCESS, id, Instant.EPOCH);
        var applied = new FeedPosition("routes", 1);
        activators.accept(
                new ActivatorReport(
                        id,
                        placement,
                        new Address("192.0.2.1", 1),
                        ++sequence,
                        phase,
                        applied,
                        Duration.ZERO,
                        List.of()),
                now);
    }
}
