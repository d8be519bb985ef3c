package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Every change of a revision's pods or of their reason: a week of them, and at most 2,000 per service. */
@Component
public final class DecisionLog {
    private static final Duration KEPT_FOR = Duration.ofDays(7);
    private static final int KEPT_PER_SERVICE = 2000;

    private final JdbcTemplate jdbc;
    private final JsonMapper json = JsonMapper.shared();

    /** A stored decision. Later ones have higher ids. */
    public record Entry(
            long id,
            String revision,
            Instant at,
            int pods,
            String reason,
            String sentence,
            ScaleDecision.Inputs inputs) {}

    DecisionLog(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    /** Newest first. */
    public List<Entry> read(ServiceId service, long beforeId, int limit) {
        return jdbc.query(
                """
                select id, revision, at, pods, reason, sentence, inputs from decisions
                where namespace = ? and service = ? and id < ? order by id desc limit ?
                """,
                (row, index) -> new Entry(
                        row.getLong("id"),
                        row.getString("revision"),
                        row.getTimestamp("at").toInstant(),
                        row.getInt("pods"),
                        row.getString("reason"),
                        row.getString("sentence"),
                        json.readValue(row.getString("inputs"), ScaleDecision.Inputs.class)),
                service.namespace(),
                service.name(),
                beforeId,
                limit);
    }

    void add(Collection<Map.Entry<RevisionId, ScaleDecision>> decisions) {
        jdbc.batchUpdate(
                """
                insert into decisions (namespace, service, revision, at, pods, reason, sentence, inputs)
                values (?, ?, ?, ?, ?, ?, ?, ?::json)
                """,
                decisions.stream()
                        .map(entry -> row(entry.getKey(), entry.getValue()))
                        .toList());
    }

    void erase(ServiceId service) {
        jdbc.update("delete from decisions where namespace = ? and service = ?", service.namespace(), service.name());
    }

    public void prune(Instant now) {
        jdbc.update("""
                delete from decisions where id in (
                  select id from (
                    select id, at, row_number() over (partition by namespace, service order by id desc) as place
                    from decisions) ranked
                  where at < ? or place > ?)
                """, now.minus(KEPT_FOR).atOffset(ZoneOffset.UTC), KEPT_PER_SERVICE);
    }

    private Object[] row(RevisionId revision, ScaleDecision decision) {
        return new Object[] {
            revision.namespace(),
            revision.service().name(),
            revision.name(),
            decision.at().atOffset(ZoneOffset.UTC),
            decision.pods(),
            decision.reason().name(),
            decision.sentence(),
            json.writeValueAsString(decision.inputs())
        };
    }
}
