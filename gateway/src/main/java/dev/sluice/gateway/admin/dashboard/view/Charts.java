package dev.sluice.gateway.admin.dashboard.view;

import static java.util.stream.Collectors.toMap;

import dev.sluice.gateway.admin.dashboard.api.History;
import dev.sluice.gateway.admin.dashboard.api.History.Pods;
import dev.sluice.gateway.admin.dashboard.api.History.Point;
import dev.sluice.gateway.admin.dashboard.api.Revision;
import dev.sluice.gateway.admin.dashboard.api.Rollout;
import dev.sluice.gateway.admin.dashboard.api.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A service's history on one even time axis, with idle steps filled in, for the browser to draw.
 *
 * @param times each step's end, in seconds since the epoch, like all times here
 * @param windowSeconds how far back the autoscaler looks before it removes a pod
 */
@SuppressWarnings("ArrayRecordComponent") // Filled in place, written out, and never compared.
public record Charts(
        long[] times,
        List<Lines> revisions,
        double[] waiting,
        double[] demand,
        double[] wanted,
        double[] ready,
        long windowSeconds,
        List<Mark> marks) {
    private static final int FEWEST_STEPS = 18;

    /** One revision's lines. Latency and errors have gaps where it had no requests. */
    public record Lines(
            String name,
            String colour,
            List<Double> rate,
            List<@Nullable Double> errorPercent,
            List<@Nullable Double> p50,
            List<@Nullable Double> p99) {}

    /** A deploy or a rollback. */
    public record Mark(long at, String label, String colour) {}

    public static Charts of(
            Summary service,
            History history,
            List<Revision> revisions,
            List<Rollout> rollouts,
            Duration range,
            Instant now) {
        int step = history.stepSeconds();
        // The autoscaler writes every ten seconds, so a step that began after that would read as idle.
        long last = (now.getEpochSecond() - 11) / step * step;
        int count = (int) Math.min(range.toSeconds() / step, stepsOfLife(revisions, last, step));
        long[] starts = LongStream.range(0, count)
                .map(index -> last - (count - 1 - index) * step)
                .toArray();
        Map<String, Revision> known = revisions.stream().collect(toMap(Revision::name, revision -> revision));
        var charts = new Charts(
                LongStream.of(starts)
                        .map(start -> Math.min(start + step, now.getEpochSecond() / 10 * 10))
                        .toArray(),
                new ArrayList<>(),
                new double[count],
                new double[count],
                new double[count],
                new double[count],
                service.inUse().stream()
                        .mapToLong(share -> share.windowSeconds() + share.scaleDownDelaySeconds())
                        .max()
                        .orElse(0),
                marks(revisions, rollouts));

        Set<String> names = new TreeSet<>(history.revisions().keySet());
        service.inUse().forEach(share -> names.add(share.name()));
        for (String name : names) {
            Revision revision = known.get(name);
            List<Point> points = history.revisions().getOrDefault(name, List.of());
            boolean young =
                    revision != null && revision.metadata().creationTimestamp().getEpochSecond() >= starts[0];
            Pods first = young ? new Pods(0, 0) : history.before().getOrDefault(name, unchanged(service, name, points));
            charts.add(
                    name, revision == null ? "hue-none" : Split.colour(revision.generation()), starts, points, first);
        }
        return charts;
    }

    /** A young service's lines would otherwise be squeezed into the right edge. */
    private static long stepsOfLife(List<Revision> revisions, long last, int step) {
        return revisions.stream()
                .filter(revision -> revision.generation() == 1)
                .mapToLong(first -> (last - first.metadata().creationTimestamp().getEpochSecond()) / step + 3)
                .map(steps -> Math.max(steps, FEWEST_STEPS))
                .findAny()
                .orElse(Long.MAX_VALUE);
    }

    private void add(String name, String colour, long[] starts, List<Point> points, Pods first) {
        var lines = new Lines(name, colour, new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        Deque<Point> ahead = new ArrayDeque<>(points);
        Pods pods = first;
        for (int index = 0; index < starts.length; index++) {
            Point here = null;
            while (!ahead.isEmpty() && ahead.getFirst().at().getEpochSecond() <= starts[index]) {
                Point point = ahead.removeFirst();
                pods = new Pods(point.wantedPods(), point.readyPods());
                here = point.at().getEpochSecond() == starts[index] ? point : null;
            }
            wanted[index] += pods.wantedPods();
            ready[index] += pods.readyPods();
            if (here != null) {
                demand[index] = rounded(demand[index] + here.demandPods());
                waiting[index] += here.waiting();
            }
            lines.rate.add(here == null ? 0 : rounded(here.requestsPerSecond()));
            lines.errorPercent.add(here == null ? null : errorPercent(here));
            lines.p50.add(here == null || here.p50Millis() == null ? null : rounded(here.p50Millis()));
            lines.p99.add(here == null || here.p99Millis() == null ? null : rounded(here.p99Millis()));
        }
        revisions.add(lines);
    }

    /** With no earlier point kept, the pods have been the same for a week. */
    private static Pods unchanged(Summary service, String revision, List<Point> points) {
        return points.isEmpty()
                ? service.revision(revision)
                        .map(share -> new Pods(share.wantedPods(), share.readyPods()))
                        .orElse(new Pods(0, 0))
                : new Pods(points.get(0).wantedPods(), points.get(0).readyPods());
    }

    private static @Nullable Double errorPercent(Point point) {
        double all = Math.max(point.requestsPerSecond(), point.errorsPerSecond());
        return all == 0 ? null : rounded(100 * point.errorsPerSecond() / all);
    }

    private static List<Mark> marks(List<Revision> revisions, List<Rollout> rollouts) {
        List<Mark> marks = new ArrayList<>();
        for (Revision revision : revisions) {
            long at = revision.metadata().creationTimestamp().getEpochSecond();
            marks.add(new Mark(at, "deploy " + revision.generation(), Split.colour(revision.generation())));
        }
        for (Rollout rollout : rollouts) {
            if (rollout.isTurnedBack() && rollout.endedAt() != null) {
                marks.add(new Mark(rollout.endedAt().getEpochSecond(), "rollback", "bad"));
            }
        }
        marks.sort(Comparator.comparingLong(Mark::at).reversed());
        return marks;
    }

    private static double rounded(double value) {
        return Math.round(value * 1000) / 1000.0;
    }
}
