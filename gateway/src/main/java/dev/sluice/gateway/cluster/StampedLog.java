package dev.sluice.gateway.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads on in a log of Kubernetes or Docker, which can only be asked for what came since a whole second. Both put a
 * time before each line. A position is the last line's time and how much text had that time, so it holds for lines
 * that are alike, for lines of the same instant, and within a line.
 */
public final class StampedLog {
    /** Standard output and standard error are stamped apart, so times can be a little out of order. */
    private static final long DISORDER_MILLIS = 100;

    private record Line(Instant time, String text) {}

    private record Position(Instant time, int characters) {
        static final Position START = new Position(Instant.EPOCH, 0);

        static Position parse(String text) {
            String[] parts =
                    LogPage.checked(text, "\\d{1,11}-\\d{1,9}-\\d{1,9}").split("-");
            return new Position(
                    Instant.ofEpochSecond(Long.parseLong(parts[0]), Long.parseLong(parts[1])),
                    Integer.parseInt(parts[2]));
        }

        static boolean canName(Instant time) {
            return time.isAfter(START.time) && time.getEpochSecond() < 100_000_000_000L;
        }

        static Position after(List<Line> lines) {
            Instant last = lines.get(lines.size() - 1).time;
            int characters = lines.stream()
                    .filter(line -> line.time.equals(last))
                    .mapToInt(line -> line.text.length())
                    .sum();
            return new Position(last, characters);
        }

        String text() {
            return time.getEpochSecond() + "-" + time.getNano() + "-" + characters;
        }
    }

    private StampedLog() {}

    /**
     * Both sources give lines with their times, and at most {@link PodRuntime#LOG_BYTES}.
     *
     * @param after empty for the tail
     * @param since gives the beginning of what was written from that second on
     */
    public static LogPage read(String after, Supplier<String> tail, Function<Instant, String> since) {
        if (after.isEmpty()) {
            return whole(tail.get(), false);
        }
        Position position = Position.parse(after);
        Instant second = position.time.minusMillis(DISORDER_MILLIS).truncatedTo(ChronoUnit.SECONDS);
        String answer = since.apply(second.isAfter(Instant.EPOCH) ? second : Instant.EPOCH.plusSeconds(1));
        boolean full = answer.getBytes(UTF_8).length >= PodRuntime.LOG_BYTES;
        // The cut may have gone through a character.
        List<Line> lines = lines(full ? answer.substring(0, answer.lastIndexOf('\n') + 1) : answer);
        String news = news(lines, position);
        if (!news.isEmpty()) {
            return new LogPage(news, Position.after(lines).text(), false);
        }
        // One second holds more than an answer does, so there is no getting through it.
        return full ? whole(tail.get(), true) : new LogPage("", after, false);
    }

    private static LogPage whole(String answer, boolean gap) {
        List<Line> lines = lines(answer);
        Position end = lines.isEmpty() ? Position.START : Position.after(lines);
        return new LogPage(news(lines, Position.START), end.text(), gap);
    }

    private static String news(List<Line> lines, Position position) {
        var news = new StringBuilder();
        // The position's line is not there after a restart, which begins a new log.
        boolean anchored = lines.stream().anyMatch(line -> line.time.equals(position.time));
        int toSkip = position.characters;
        for (Line line : lines) {
            if (line.time.equals(position.time)) {
                int skipped = Math.min(toSkip, line.text.length());
                news.append(line.text, skipped, line.text.length());
                toSkip -= skipped;
            } else if (anchored ? toSkip == 0 : line.time.isAfter(position.time)) {
                news.append(line.text);
            }
        }
        return news.toString();
    }

    private static List<Line> lines(String answer) {
        List<Line> lines = new ArrayList<>();
        for (String line : answer.split("(?<=\n)")) {
            int space = line.indexOf(' ');
            try {
                Instant time = Instant.parse(line.substring(0, Math.max(0, space)));
                // A position must be able to name the line: by its time, and by some text of it.
                if (Position.canName(time) && space + 1 < line.length()) {
                    lines.add(new Line(time, line.substring(space + 1)));
                }
            } catch (DateTimeParseException notTheApps) {
                // The end of a line whose beginning was cut off, or the kubelet's remark on a log that it can't find.
            }
        }
        return lines;
    }
}
