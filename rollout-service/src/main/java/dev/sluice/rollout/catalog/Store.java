package dev.sluice.rollout.catalog;

import dev.sluice.contract.leader.Schema;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.plan.Publication;
import dev.sluice.rollout.revision.Revision;
import dev.sluice.rollout.service.Definition;
import dev.sluice.rollout.service.Event;
import dev.sluice.rollout.service.Service;
import dev.sluice.rollout.service.ServiceStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.apache.commons.lang3.EnumUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The schema {@code rollout}. A save writes only the rows that differ, in one transaction. */
public final class Store {
    private static final Duration TOMBSTONE_LIFE = Duration.ofDays(7);

    /** Half of what a feed remembers, which leaves room for those that come while this process runs. */
    static final int MOST_TOMBSTONES = 10_000;

    private static final JsonMapper JSON = JsonMapper.shared();

    /** In the order in which they must run. */
    private enum Statement {
        DROP_SERVICE("delete from rollout.services where key = ?"),
        BURY(
                "insert into rollout.tombstones values (?, ?, now()) on conflict (key) do update set version = excluded.version, deleted_at = now()"),
        UNBURY("delete from rollout.tombstones where key = ?"),
        ADD_SERVICE("insert into rollout.services values (?, ?::json, ?::json, ?::json)"),
        SET_DEFINITION("update rollout.services set definition = ?::json where key = ?"),
        SET_STATUS("update rollout.services set status = ?::json, publication = ?::json where key = ?"),
        DROP_REVISION("delete from rollout.revisions where service = ? and name = ?"),
        PUT_REVISION(
                "insert into rollout.revisions values (?, ?, ?::json) on conflict (service, name) do update set body = excluded.body"),
        DROP_EVENTS("delete from rollout.events where service = ? and sequence < ?"),
        ADD_EVENT("insert into rollout.events values (?, ?, ?::json)");

        private final String sql;

        Statement(String sql) {
            this.sql = sql;
        }
    }

    /**
     * All that is stored.
     *
     * @param tombstones the keys of deleted services, oldest first, each with a version above its last plan's
     */
    record Contents(List<Service> services, Map<String, Long> tombstones, Map<String, DomainMapping> mappings) {}

    private final Schema schema;
    private final JdbcTemplate jdbc;

    public Store(DataSource dataSource, Schema schema) {
        this.schema = schema;
        this.jdbc = new JdbcTemplate(dataSource);
        this.jdbc.setFetchSize(1_000);
    }

    /** Throws unless the database is there, and as this replica left it. */
    void check() {
        schema.check();
    }

    /** Reads without claiming, as a standby may. */
    Contents peek() {
        schema.migrate();
        return schema.inTransaction(this::read);
    }

    /** Takes the database over from any earlier leader, and reads it. */
    Contents claim() {
        schema.claim();
        pruneTombstones();
        return schema.inTransaction(this::read);
    }

    /** A change with nothing before it replaces whatever is stored under its key. */
    void save(List<Change> changes, long version) {
        var batch = new Batch();
        changes.forEach(change -> batch.add(change, version));
        schema.write(() -> batch.rows.forEach((statement, rows) -> jdbc.batchUpdate(statement.sql, rows)));
    }

    /** Replaces the mappings of these hosts, and deletes those for which there is none. */
    void saveMappings(Set<String> hosts, Function<String, @Nullable DomainMapping> mappings) {
        schema.write(() -> hosts.forEach(host -> {
            DomainMapping mapping = mappings.apply(host);
            jdbc.update("delete from rollout.domain_mappings where host = ?", host);
            if (mapping != null) {
                jdbc.update(
                        "insert into rollout.domain_mappings values (?, ?::json)",
                        host,
                        JSON.writeValueAsString(mapping));
            }
        }));
    }

    void pruneTombstones() {
        jdbc.update("""
                delete from rollout.tombstones where deleted_at < now() - make_interval(days => ?)
                or key in (select key from rollout.tombstones order by version desc offset ?)""", (int) TOMBSTONE_LIFE.toDays(), MOST_TOMBSTONES);
    }

    private Contents read() {
        Map<String, Map<String, Revision>> revisions = new HashMap<>();
        each(
                "select service, name, body from rollout.revisions",
                row -> revisions
                        .computeIfAbsent(row.getString(1), key -> new HashMap<>())
                        .put(row.getString(2), JSON.readValue(row.getString(3), Revision.class)));
        Map<String, List<Event>> events = new HashMap<>();
        each(
                "select service, body from rollout.events order by service, sequence",
                row -> events.computeIfAbsent(row.getString(1), key -> new ArrayList<>())
                        .add(event(row.getString(2))));
        var contents = new Contents(new ArrayList<>(), new LinkedHashMap<>(), new HashMap<>());
        each(
                "select key, definition, status, publication from rollout.services",
                row -> contents.services.add(new Service(
                        JSON.readValue(row.getString(2), Definition.class),
                        JSON.readValue(row.getString(3), ServiceStatus.class),
                        JSON.readValue(row.getString(4), Publication.class),
                        revisions.getOrDefault(row.getString(1), Map.of()),
                        events.getOrDefault(row.getString(1), List.of()))));
        each(
                "select key, version from rollout.tombstones order by version",
                row -> contents.tombstones.put(row.getString(1), row.getLong(2)));
        each(
                "select host, body from rollout.domain_mappings",
                row -> contents.mappings.put(row.getString(1), JSON.readValue(row.getString(2), DomainMapping.class)));
        return contents;
    }

    /** A later version may have stored it, during an upgrade or before a rollback. */
    private static Event event(String stored) {
        ObjectNode event = JSON.readTree(stored).asObject();
        if (!EnumUtils.isValidEnum(Event.Reason.class, event.path("reason").asString())) {
            event.put("reason", Event.Reason.OTHER.name());
        }
        return JSON.treeToValue(event, Event.class);
    }

    private void each(String query, RowCallbackHandler handler) {
        jdbc.query(query, handler);
    }

    /** The rows of one transaction, by statement. */
    private static final class Batch {
        private final Map<Statement, List<Object[]>> rows = new EnumMap<>(Statement.class);

        void add(Change change, long version) {
            String key = change.id().toString();
            Service before = change.before();
            Service after = change.after();
            if (after == null) {
                row(Statement.DROP_SERVICE, key);
                row(Statement.BURY, key, version);
                return;
            }
            if (before == null) {
                row(Statement.DROP_SERVICE, key);
                row(Statement.UNBURY, key);
                row(
                        Statement.ADD_SERVICE,
                        key,
                        json(after.definition()),
                        json(after.status()),
                        json(after.publication()));
            } else {
                if (!before.definition().equals(after.definition())) {
                    row(Statement.SET_DEFINITION, json(after.definition()), key);
                }
                if (!before.status().equals(after.status())
                        || !before.publication().equals(after.publication())) {
                    row(Statement.SET_STATUS, json(after.status()), json(after.publication()), key);
                }
            }
            addRevisions(key, before == null ? Map.of() : before.revisions(), after.revisions());
            addEvents(key, before == null ? List.of() : before.events(), after.events());
        }

        private void addRevisions(String key, Map<String, Revision> before, Map<String, Revision> after) {
            before.keySet().stream()
                    .filter(name -> !after.containsKey(name))
                    .forEach(name -> row(Statement.DROP_REVISION, key, name));
            after.forEach((name, revision) -> {
                if (!Objects.equals(revision, before.get(name))) {
                    row(Statement.PUT_REVISION, key, name, json(revision));
                }
            });
        }

        private void addEvents(String key, List<Event> before, List<Event> after) {
            long stored = before.isEmpty() ? 0 : before.get(before.size() - 1).sequence();
            after.stream()
                    .filter(event -> event.sequence() > stored)
                    .forEach(event -> row(Statement.ADD_EVENT, key, event.sequence(), json(event)));
            if (!before.isEmpty() && before.get(0).sequence() < after.get(0).sequence()) {
                row(Statement.DROP_EVENTS, key, after.get(0).sequence());
            }
        }

        private void row(Statement statement, Object... values) {
            rows.computeIfAbsent(statement, unused -> new ArrayList<>()).add(values);
        }

        private static String json(Object value) {
            return JSON.writeValueAsString(value);
        }
    }
}
