package dev.sluice.autoscaler.store;

import static java.util.stream.Collectors.toMap;

import dev.sluice.autoscaler.fleet.Tally;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.load.LatencyBuckets;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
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

    /** Three whole spans, since the one that is still open has no row. */
    private static final Duration RECENT = Duration.ofSeconds(4L * Tally.SPAN_SECONDS);

    private final JdbcTemplate jdbc;

    private record Resolution(int stepSeconds, Duration keptFor) {}

    /**
     * Points by revision, oldest first. A step with no point had no requests, and the pods of the point before.
     *
     * @param before each revision's pods when the range began, where an earlier point is still kept
     */
    public record Series(int stepSeconds, Map<String, List<Point>> revisions, Map<String, Pods> before) {}

    public record Pods(int wantedPods, int readyPods) {}

    /** A service's requests of the last half minute, over all its revisions. */
    public record Recent(
            long requests,
            long errors,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis) {}

    private static final class Total {
        private final Long[] latencies =
                Collections.nCopies(LatencyBuckets.COUNT, 0L).toArray(Long[]::new);
        private long requests;
        private long errors;

        void add(ResultSet row) throws SQLException {
            requests += row.getLong("requests");
            errors += row.getLong("errors");
            Long[] counts = (Long[]) row.getArray("latencies").getArray();
            for (int bucket = 0; bucket < counts.length; bucket++) {
                latencies[bucket] += counts[bucket];
            }
        }

        Recent recent() {
            List<Long> counts = List.of(latencies);
            return new Recent(requests, errors, percentileMillis(counts, 0.5), percentileMillis(counts, 0.99));
        }
    }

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
        OffsetDateTime start = now.minus(range).minusSeconds(step).atOffset(ZoneOffset.UTC);
        Map<String, List<Point>> revisions = new TreeMap<>();
        jdbc.query(
                "select * from history where namespace = ? and service = ? and step = ? and at > ? order by at",
                row -> {
                    revisions
                            .computeIfAbsent(row.getString("revision"), name -> new ArrayList<>())
                            .add(point(row, step, now));
                },
                service.namespace(),
                service.name(),
                step,
                start);
        return new Series(step, revisions, podsAt(service, start.plusSeconds(step)));
    }

    /** Of one service, or with null of all that had requests. */
    public Map<ServiceId, Recent> recent(@Nullable ServiceId only, Instant now) {
        String query = "select * from history where step = ? and at > ? and requests + errors > 0";
        List<Object> values =
                new ArrayList<>(List.of(Tally.SPAN_SECONDS, now.minus(RECENT).atOffset(ZoneOffset.UTC)));
        if (only != null) {
            query += " and namespace = ? and service = ?";
            values.addAll(List.of(only.namespace(), only.name()));
        }
        Map<ServiceId, Total> totals = new HashMap<>();
        jdbc.query(
                query,
                row -> {
                    var service = new ServiceId(row.getString("namespace"), row.getString("service"));
                    totals.computeIfAbsent(service, any -> new Total()).add(row);
                },
                values.toArray());
        return totals.entrySet().stream()
                .collect(toMap(Map.Entry::getKey, total -> total.getValue().recent()));
    }

    /** From the step that ended last, at any resolution: the coarse ones are kept for longer. */
    private Map<String, Pods> podsAt(ServiceId service, OffsetDateTime time) {
        Map<String, Pods> pods = new TreeMap<>();
        jdbc.query(
                """
                select distinct on (revision) revision, wanted_pods, ready_pods
                from history, lateral (select at + step * interval '1 second' as ended) span
                where namespace = ? and service = ? and ended <= ? order by revision, ended desc
                """,
                row -> {
                    pods.put(row.getString("revision"), new Pods(row.getInt("wanted_pods"), row.getInt("ready_pods")));
                },
                service.namespace(),
                service.name(),
                time);
        return pods;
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

    private static Point point(ResultSet row, int step, Instant now) throws SQLException {
        Instant at = row.getTimestamp("at").toInstant();
        // A step that isn't over holds only the spans that are. Each is closed half a second early.
        long spans = Duration.between(at, now).plusMillis(500).toSeconds() / Tally.SPAN_SECONDS;
        long seconds = Math.min(step, Math.max(1, spans) * Tally.SPAN_SECONDS);
        List<Long> latencies = List.of((Long[]) row.getArray("latencies").getArray());
        return new Point(
                at,
                row.getDouble("demand_seconds") / seconds,
                row.getInt("wanted_pods"),
                row.getInt("ready_pods"),
                row.getInt("most_waiting"),
                row.getDouble("requests") / seconds,
                row.getDouble("errors") / seconds,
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
