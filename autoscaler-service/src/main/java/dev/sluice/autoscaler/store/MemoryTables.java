package dev.sluice.autoscaler.store;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.Fleet;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** What a restart resumes from: each revision's memory, and the live activators. */
@Component
final class MemoryTables {
    private final JdbcTemplate jdbc;
    private final JsonMapper json = JsonMapper.shared();

    MemoryTables(JdbcTemplate jdbc) {
        this.jdbc = jdbc;
    }

    Fleet.Memory load() {
        List<Activator.Identity> activators = jdbc.query(
                "select identity from activators",
                (row, index) -> json.readValue(row.getString(1), Activator.Identity.class));
        Map<RevisionId, RevisionMemory> revisions = new LinkedHashMap<>();
        jdbc.query("select namespace, service, name, uid, memory from revisions order by name", row -> {
            var id = new RevisionId(
                    new ServiceId(row.getString(1), row.getString(2)), row.getString(3), row.getString(4));
            revisions.put(id, json.readValue(row.getString(5), RevisionMemory.class));
        });
        return new Fleet.Memory(activators, revisions);
    }

    void save(Map<RevisionId, RevisionMemory> memories) {
        jdbc.batchUpdate(
                """
                insert into revisions (uid, namespace, service, name, memory) values (?, ?, ?, ?, ?::json)
                on conflict (uid) do update set memory = excluded.memory
                """,
                memories.entrySet().stream()
                        .map(entry -> new Object[] {
                            entry.getKey().uid(),
                            entry.getKey().namespace(),
                            entry.getKey().service().name(),
                            entry.getKey().name(),
                            json.writeValueAsString(entry.getValue())
                        })
                        .toList());
    }

    void clear() {
        jdbc.update("delete from revisions");
    }

    void delete(Set<RevisionId> revisions) {
        jdbc.batchUpdate(
                "delete from revisions where uid = ?",
                revisions.stream().map(id -> new Object[] {id.uid()}).toList());
    }

    void saveActivators(List<Activator.Identity> live) {
        jdbc.update("delete from activators");
        for (Activator.Identity activator : live) {
            jdbc.update(
                    "insert into activators values (?, ?::json)", activator.id(), json.writeValueAsString(activator));
        }
    }
}
