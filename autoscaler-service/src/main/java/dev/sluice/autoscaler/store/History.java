package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.load.LatencyBuckets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;

/** Each revision's traffic and pods over time. Every tally is added to one row of each resolution. */
@Component
public final class History {
    public static final Duration LONGEST = Duration.ofDays(7);

    private static final List<Resolution> RESOLUTIONS = List.of(
            new Resolution(Tally.SPAN_SECONDS, Duration.ofHours(1)),
            new Resolution(120, Duration.ofDays(1)),
            new Resolution(900, LONGEST));

    private final JdbcTemplate jdbc;

    private record Resolution(int stepSeconds, Duration keptFor) {}

    /** Points by revision, oldest first. A step with no point had no requests, and the pods of the point before. */
    public record Series(int stepSeconds, Map<String, List<Point>> revisions) {}

    /**
     * One step. Rates and demand are its means, pods those at its end.
     *
     * @param waiting the most requests that waited at once
     * @param p50Millis like {@code p99Millis}, from arrival to the response's head; null if no request ended
     */
    public record Point(
            Instant at,
            double demandPods,
            int wantedPods,
            int readyPods,
            int waiting,
            double requestsPerSecond,
            double errorsPerSecond,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis) {}

    History(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** The last {@code range}, at the finest resolution that reaches so far back. */
    public Series read(ServiceId service, Duration range, Instant now) {
        int step = RESOLUTIONS.stream()
                .filter(resolution -> resolution.keptFor().compareTo(range) >= 0)
                .findFirst()
                .orElseThrow()
                .stepSeconds();
        Map<String, List<Point>> revisions = new TreeMap<>();
        jdbc.query(
                "select * from history where namespace = ? and service = ? and step = ? and at > ? order by at",
                row -> {
                    revisions
                            .computeIfAbsent(row.getString("revision"), name -> new ArrayList<>())
                            .add(point(row, step));
                },
                service.namespace(),
                service.name(),
                step,
                now.minus(range).minusSeconds(step).atOffset(ZoneOffset.UTC));
        return new Series(step, revisions);
    }

    void add(Collection<Map.Entry<RevisionId, Tally.Sums>> tallies) {
        List<Object[]> rows = new ArrayList<>();
        for (var tally : tallies) {
            RESOLUTIONS.forEach(
                    resolution -> rows.add(row(tally.getKey(), tally.getValue(), resolution.stepSeconds())));
        }
        jdbc.batchUpdate("""
                insert into history as h (namespace, service, revision, step, at, requests, errors, latencies,
                                          demand_seconds, most_waiting, wanted_pods, ready_pods)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                on conflict (namespace, service, step, at, revision) do update set
                  requests = h.requests + excluded.requests,
                  errors = h.errors + excluded.errors,
                  latencies = array(select a + b from unnest(h.latencies, excluded.latencies) as pair(a, b)),
                  demand_seconds = h.demand_seconds + excluded.demand_seconds,
                  most_waiting = greatest(h.most_waiting, excluded.most_waiting),
                  wanted_pods = excluded.wanted_pods,
                  ready_pods = excluded.ready_pods
                """, rows);
    }

    void erase(ServiceId service) {
        jdbc.update("delete from history where namespace = ? and service = ?", service.namespace(), service.name());
    }

    public void prune(Instant now) {
        for (Resolution resolution : RESOLUTIONS) {
            Instant oldest = now.minus(resolution.keptFor()).minusSeconds(resolution.stepSeconds());
            jdbc.update(
                    "delete from history where step = ? and at < ?",
                    resolution.stepSeconds(),
                    oldest.atOffset(ZoneOffset.UTC));
        }
    }

    private static Object[] row(RevisionId revision, Tally.Sums sums, int step) {
        return new Object[] {
            revision.namespace(),
            revision.service().name(),
            revision.name(),
            step,
            Instant.ofEpochSecond(sums.from().getEpochSecond() / step * step).atOffset(ZoneOffset.UTC),
            sums.requests(),
            sums.errors(),
            sums.latencies().stream().mapToLong(count -> count).toArray(),
            sums.demandSeconds(),
            sums.mostWaiting(),
            sums.wantedPods(),
            sums.readyPods()
        };
    }

    private static Point point(ResultSet row, int step) throws SQLException {
        List<Long> latencies = List.of((Long[]) row.getArray("latencies").getArray());
        return new Point(
                row.getTimestamp("at").toInstant(),
                row.getDouble("demand_seconds") / step,
                row.getInt("wanted_pods"),
                row.getInt("ready_pods"),
                row.getInt("most_waiting"),
                row.getDouble("requests") / step,
                row.getDouble("errors") / step,
                percentileMillis(latencies, 0.5),
                percentileMillis(latencies, 0.99));
    }

    /** Assumes that a bucket's requests are spread evenly over it. */
    private static @Nullable Double percentileMillis(List<Long> counts, double share) {
        double rank = share * counts.stream().mapToLong(count -> count).sum();
        for (int bucket = 0; bucket < counts.size(); bucket++) {
            long count = counts.get(bucket);
            if (count > 0 && rank <= count) {
                long from = bucket == 0 ? 0 : LatencyBuckets.limitMicros(bucket - 1);
                return (from + (LatencyBuckets.limitMicros(bucket) - from) * rank / count) / 1000;
            }
            rank -= count;
        }
        return null;
    }
}
