package dev.sluice.gateway.cluster;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StampedLogTest {
    private final List<String> log = new ArrayList<>();
    private Instant now = Instant.parse("2027-01-01T00:00:00Z");
    private String position = "";

    @Test
    void aFollowerGetsEveryLineOnceThoughLinesAndTimesAreAlikeOrOutOfOrder() {
        var random = new Random(1);
        var written = new StringBuilder();
        var read = new StringBuilder(next().text());
        for (int i = 0; i < 600; i++) {
            now = now.plusMillis(random.nextInt(3) == 0 ? 0 : random.nextInt(400));
            String text = random.nextBoolean() ? "same\n" : "\n";
            write(random.nextInt(10) == 0 ? now.minusMillis(30) : now, text);
            written.append(text);
            read.append(random.nextInt(4) == 0 ? next().text() : "");
        }

        assertThat(read + next().text()).isEqualTo(written.toString());
    }

    @Test
    void aLineThatWasReadHalfIsFinishedAndARestartIsFollowed() {
        write(now, "half");
        assertThat(next().text()).isEqualTo("half");
        log.set(0, log.get(0) + " and half\n");
        assertThat(next().text()).isEqualTo(" and half\n");

        log.clear();
        write(now.plusMillis(1), "again\n");

        assertThat(next().text()).isEqualTo("again\n");
        assertThat(next().text()).isEmpty();
    }

    @Test
    void aLineWithoutTextOrWithAnOutlandishTimeNeitherRepeatsTheLogNorEndsTheFollowing() {
        next();
        write(now, "one\n");
        write(Instant.parse("5461-01-01T00:00:00Z"), "no runtime's time\n");
        assertThat(next().text()).isEqualTo("one\n");

        write(now.plusMillis(1), "");

        assertThat(next().text() + next().text()).isEmpty();
    }

    @Test
    void aFloodIsSkippedAndSaidToBe() {
        next();
        for (int i = 0; i < 1100; i++) {
            write(now.plusNanos(i), "x".repeat(1000) + "\n");
        }
        write(now.plusSeconds(5), "calm\n");

        assertThat(next().gap()).isFalse();
        LogPage skipping = next();

        assertThat(skipping.gap()).isTrue();
        assertThat(skipping.text()).isEqualTo("calm\n");
    }

    private void write(Instant time, String text) {
        log.add(time + " " + text);
    }

    private LogPage next() {
        LogPage page = StampedLog.read(position, () -> log.isEmpty() ? "" : log.get(log.size() - 1), second -> {
            String since = log.stream()
                    .filter(line -> !Instant.parse(line.split(" ")[0]).isBefore(second))
                    .collect(joining());
            return since.substring(0, Math.min(since.length(), PodRuntime.LOG_BYTES));
        });
        position = page.position();
        return page;
    }
}
