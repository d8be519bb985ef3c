package dev.sluice.rollout.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.Durations;
import dev.sluice.rollout.catalog.Selector;
import dev.sluice.rollout.input.Field;
import dev.sluice.rollout.input.Violations;
import dev.sluice.rollout.manifest.Image;
import dev.sluice.rollout.revision.ImagePinning;
import dev.sluice.rollout.settings.ClusterDefaults;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** One text as each of the small notations: a duration, a number, an image, a label selector and a page's token. */
public final class NotationsFuzz {
    private NotationsFuzz() {}

    public static void fuzzerTestOneInput(byte[] bytes) {
        String text = new String(bytes, UTF_8);
        duration(text)
                .map(read -> read.truncatedTo(ChronoUnit.SECONDS))
                .ifPresent(read -> assertThat(duration(Durations.text(read))).contains(read));
        read(text, field -> field.wholeLong(Long.MIN_VALUE, Long.MAX_VALUE))
                .ifPresent(read ->
                        assertThat(new BigDecimal(text.strip())).isEqualByComparingTo(BigDecimal.valueOf(read)));
        if (Image.wellFormed(text)) {
            image(text);
        }
        Manifests.accepted(() -> new Selector(text)).ifPresent(selector -> selector(text, selector));
        paging(text);
    }

    private static Optional<Duration> duration(String text) {
        return read(text, field -> field.duration(Duration.ZERO, ClusterDefaults.LONGEST));
    }

    private static <T> Optional<T> read(String text, Function<Field, T> reading) {
        var violations = new Violations();
        return Optional.of(reading.apply(Field.of(text, violations)))
                .filter(read -> violations.list().isEmpty());
    }

    /** Pinning keeps the repository, and spelling it out twice is spelling it out once. */
    private static void image(String name) {
        Image image = Image.parse(name);
        String digest = "sha256:" + "0".repeat(64);
        assertThat(Image.parse(ImagePinning.pinned(name, digest))).isEqualTo(new Image(image.repository(), digest));
        assertThat(Image.parse(image.fullRepository()).fullRepository()).isEqualTo(image.fullRepository());
        assertThat(image.registry()).isNotEmpty();
    }

    /** One more requirement narrows it, and is not swallowed by the last. */
    private static void selector(String text, Selector selector) {
        var narrower = new Selector(text + (text.isEmpty() || text.endsWith(",") ? "" : ",") + "tier=web");
        for (String tier : List.of("web", "api")) {
            Map<String, String> labels = Map.of("team", "shop", "tier", tier);
            assertThat(narrower.matches(labels)).isEqualTo(selector.matches(labels) && tier.equals("web"));
        }
    }

    private static void paging(String text) {
        Manifests.accepted(() -> Paging.of(text, ""))
                .ifPresent(read -> assertThat(read.limit()).isBetween(1, 2_000));
        Manifests.accepted(() -> Paging.of("0", text).afterNumber(0));
        if (!text.isEmpty()) {
            Views.Items first = Paging.of("1", "").page("List", Stream.of(text, "next"), key -> key, item -> item);
            assertThat(Paging.of("1", first.metadata().get("continue")).after()).isEqualTo(text);
        }
    }
}
