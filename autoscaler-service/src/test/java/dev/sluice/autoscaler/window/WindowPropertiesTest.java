package dev.sluice.autoscaler.window;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sluice.contract.plan.Scaling;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;

class WindowPropertiesTest {
    @Property(seed = "1")
    void thePeakIsTheMostThatWasAskedForWithinTheSpan(
            @ForAll @Size(min = 1, max = 60) List<@IntRange(max = 20) Integer> asks,
            @ForAll @IntRange(min = 1, max = 30) int span) {
        var peak = new SlidingPeak();
        for (int second = 0; second < asks.size(); second++) {
            int most = Collections.max(asks.subList(Math.max(0, second - span + 1), second + 1));
            assertThat(peak.ask(asks.get(second), ofSeconds(span), Instant.ofEpochSecond(second))
                            .pods())
                    .isEqualTo(most);
        }
    }

    @Property(seed = "1")
    void aRestartThatMissesSecondsReadsThemAsTheLastLoadAndNeverAsIdleness(
            @ForAll @Size(min = 10, max = 40) List<@IntRange(max = 50) Integer> loads,
            @ForAll @IntRange(max = 30) int missed) {
        var unbroken = new Buckets(10);
        long second = 0;
        for (int load : loads) {
            unbroken.append(second++, load);
        }
        var restarted = new Buckets(10);
        restarted.restore(unbroken.memory());
        for (int gap = 0; gap < missed; gap++) {
            unbroken.append(second++, loads.get(loads.size() - 1));
        }
        unbroken.append(second, 0);
        restarted.append(second, 0);

        assertThat(restarted.average(Scaling.Averaging.LINEAR, 10, second))
                .isCloseTo(unbroken.average(Scaling.Averaging.LINEAR, 10, second), within(1e-6));
    }

    @Property(seed = "1")
    void aStepIsNoTrendButARampIs(@ForAll @IntRange(max = 59) int stepAt) {
        var step = new Buckets(60);
        var ramp = new Buckets(60);
        for (int second = 0; second < 60; second++) {
            step.append(second, second < stepAt ? 1 : 10);
            ramp.append(second, second);
        }
        assertThat(step.forecast(100)).isCloseTo(0, within(1e-6));
        assertThat(ramp.forecast(100)).isCloseTo(159, within(1.0));
    }
}
