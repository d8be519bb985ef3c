package dev.sluice.gateway.admin.dashboard.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.gateway.admin.dashboard.api.History;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** History leaves idle steps out, and a chart must not read them as having had no pods. */
class ChartsTest {
    private static final Instant START = Instant.parse("2027-01-01T00:00:00Z");
    private static final Summary THREE_PODS_NOW = new Summary(
            "default",
            "shop",
            "",
            Summary.State.SERVING,
            null,
            false,
            null,
            List.of(new Summary.Share("shop-1", 1, 100, List.of(), 3, 3, 3, 0, false, 60, 600)));

    @Test
    void anIdleStepHasNoRequestsAndThePodsOfTheStepBefore() {
        var busy = new History.Point(START.plusSeconds(10), 2.5, 4, 3, 7, 20, 5, 12.0, 80.0);
        Charts charts =
                fourSteps(new History(10, Map.of("shop-1", List.of(busy)), Map.of("shop-1", new History.Pods(1, 1))));

        assertThat(charts.ready()).containsExactly(1, 3, 3, 3);
        assertThat(charts.demand()).containsExactly(0, 2.5, 0, 0);
        assertThat(charts.revisions().get(0).rate()).containsExactly(0.0, 20.0, 0.0, 0.0);
        assertThat(charts.revisions().get(0).errorPercent()).containsExactly(null, 25.0, null, null);
        assertThat(charts.windowSeconds()).isEqualTo(660);
    }

    @Test
    void podsThatHaveIdledForLongerThanHistoryIsKeptStillShow() {
        assertThat(fourSteps(new History(10, Map.of(), Map.of())).ready()).containsExactly(3, 3, 3, 3);
    }

    private static Charts fourSteps(History history) {
        return Charts.of(THREE_PODS_NOW, history, List.of(), List.of(), Duration.ofSeconds(40), START.plusSeconds(45));
    }
}
