package dev.sluice.autoscaler.window;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.contract.plan.Scaling;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The window stage gives the figures of Knative's own tests. */
class KnativeVectorsTest {
    static final Instant START = Instant.ofEpochSecond(1_800_000_000);
    static final JsonNode VECTORS =
            JsonMapper.shared().readTree(KnativeVectorsTest.class.getResourceAsStream("/kpa-vectors.json"));

    @TestFactory
    Stream<DynamicTest> decisions() {
        return cases("decisions", vector -> {
            ObjectNode settings = ((ObjectNode) VECTORS.get("defaults")).deepCopy();
            settings.setAll((ObjectNode) vector.get("settings"));
            var panic = new PanicRule();
            var delay = new SlidingPeak();
            if (vector.has("startState")) {
                JsonNode state = vector.get("startState");
                panic.restore(new PanicRule.Memory(
                        time(state.get("lastPanicAt")), state.get("peakPods").asInt()));
            }
            for (JsonNode step : vector.get("steps")) {
                if (step.has("change")) {
                    settings.setAll((ObjectNode) step.get("change"));
                }
                Scaling scaling = scaling(settings);
                Instant now = time(step.get("at"));
                int pods = panic.pods(
                        scaling,
                        step.get("stable").asDouble() / scaling.target(),
                        step.get("panic").asDouble() / scaling.target(),
                        step.get("ready").asInt(),
                        now);

                assertThat(delay.ask(pods, scaling.scaleDownDelay(), now).pods())
                        .as("%s", step)
                        .isEqualTo(step.get("pods").asInt());
                if (step.has("panicking")) {
                    assertThat(panic.isPanicking())
                            .isEqualTo(step.get("panicking").asBoolean());
                }
                if (step.has("lastPanicAt")) {
                    assertThat(panic.memory().panicAt()).isEqualTo(time(step.get("lastPanicAt")));
                }
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> averages() {
        return cases("windows", vector -> {
            int width = vector.get("windowSeconds").asInt();
            var averaging = vector.get("algorithm").asString().equals("linear")
                    ? Scaling.Averaging.LINEAR
                    : Scaling.Averaging.WEIGHTED_EXPONENTIAL;
            var buckets = new Buckets(width);
            for (JsonNode step : vector.get("steps")) {
                step.get("record")
                        .forEach(sample -> buckets.add(
                                sample.get("at").asLong(), sample.get("value").asDouble()));

                assertThat(buckets.average(averaging, width, step.get("readAt").asLong()))
                        .as("%s", step)
                        .isCloseTo(
                                step.get("average").asDouble(),
                                within(vector.get("tolerance").asDouble()));
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> smoothing() {
        return cases(
                "smoothing",
                vector -> assertThat(
                                Buckets.smoothing(vector.get("windowSeconds").asInt()))
                        .isCloseTo(vector.get("alpha").asDouble(), within(1e-5)));
    }

    static Stream<DynamicTest> cases(String kind, Consumer<JsonNode> check) {
        return VECTORS.get(kind)
                .valueStream()
                .map(vector -> dynamicTest(vector.path("name").asString(kind), () -> check.accept(vector)));
    }

    /** In Knative, an unreachable revision has no down rate and no delay. In Sluice it has left the plan. */
    static Scaling scaling(JsonNode settings) {
        boolean reachable = settings.get("reachable").asBoolean();
        return new Scaling(
                Scaling.Metric.CONCURRENCY,
                settings.get("target").asDouble(),
                1,
                0,
                0,
                0,
                settings.get("activationScale").asInt(1),
                ofSeconds(settings.get("stableWindowSeconds").asLong()),
                0.1,
                settings.get("panicThreshold").asDouble(),
                ofSeconds(reachable ? settings.get("scaleDownDelaySeconds").asLong() : 0),
                Duration.ZERO,
                Scaling.Averaging.LINEAR,
                settings.get("maxUpRate").asDouble(),
                reachable ? settings.get("maxDownRate").asDouble() : Double.POSITIVE_INFINITY,
                0);
    }

    static Instant time(JsonNode seconds) {
        return START.plusMillis((long) (seconds.asDouble() * 1000));
    }
}
