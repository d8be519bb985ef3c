package dev.sluice.rollout;

import static dev.sluice.rollout.Rig.SERVICES;
import static dev.sluice.rollout.Rig.manifest;
import static dev.sluice.rollout.Rig.soon;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.BadSqlGrammarException;

class OutageTest {
    /** A row's xmin is the transaction that last wrote it. */
    static final String ROW_VERSIONS = """
            select key || xmin from rollout.services where key = 'default/kept'
            union all select name || xmin from rollout.revisions where service = 'default/kept'
            union all select sequence || '/' || xmin from rollout.events where service = 'default/kept' order by 1""";

    final Rig rig = Rig.shared();

    @Test
    void aRestartForgetsNothingAndWritesNothing() {
        String body = manifest("kept", "1", "").replace("app:1", "app:1\n          securityContext: {runAsUser: 1000}");
        rig.put("kept", body);
        rig.bringUp("kept");
        var plan = rig.plan("kept", "kept-00001");
        rig.put("gone", manifest("gone", "1", ""));
        var gone = rig.plan("gone", "gone-00001");
        rig.send("DELETE", SERVICES + "/gone", "");
        String before = rig.service("kept").text() + rig.service("kept/events").text();
        var rows = rig.database().queryForList(ROW_VERSIONS, String.class);

        rig.stop();
        // As an autoscaler says that has itself just started, and heard from no activator yet.
        rig.report(plan, 0, 2);
        rig.start();
        soon(() -> assertThat(rig.inStep()).isTrue());
        assertThat(rig.tombstones).contains("default/gone");
        soon(() -> assertThat(rig.service("kept/revisions/kept-00001").at("/status/actualReplicas"))
                .isEqualTo("2"));

        assertThat(rig.put("kept", body).text() + rig.service("kept/events").text())
                .isEqualTo(before);
        assertThat(rig.plans.get("default/kept").revisions().get(0).proven()).isTrue();
        assertThat(rig.database().queryForList(ROW_VERSIONS, String.class))
                .hasSize(5)
                .isEqualTo(rows);

        rig.put("gone", manifest("gone", "1", ""));
        var again = rig.plan("gone", "gone-00001");
        assertThat(again.version()).isGreaterThan(gone.version());
        assertThat(again.revisions().get(0).id())
                .isNotEqualTo(gone.revisions().get(0).id());
    }

    @Test
    void aDatabaseThatComesBackEmptyIsFilledAgain() {
        rig.put("precious", manifest("precious", "1", ""));
        rig.database().execute("drop schema rollout cascade");

        soon(() -> assertThat(storedKeys()).contains("default/precious"));
        rig.awaitHealth(200);
    }

    @Test
    void aDatabaseThatGoesBackInTimeIsBroughtUpToDateAndLosesNothingOfItsOwn() {
        rig.put("changed", manifest("changed", "1", ""));
        rig.put("dropped", manifest("dropped", "1", ""));
        rig.database().execute("create table backup as select * from rollout.services");
        rig.put("changed", manifest("changed", "2", ""));
        rig.put("added", manifest("added", "1", ""));
        rig.send("DELETE", SERVICES + "/dropped", "");

        rig.database().execute("""
                begin;
                update rollout.fence set writes = 0;
                delete from rollout.services where key = 'default/added';
                delete from rollout.revisions where name = 'changed-00002';
                insert into rollout.services select * from backup where key in ('default/changed', 'default/dropped')
                on conflict (key) do update set definition = excluded.definition, status = excluded.status;
                drop table backup;
                commit""");

        soon(() -> assertThat(storedKeys()).contains("default/added").doesNotContain("default/dropped"));
        assertThat(rig.database().queryForList("select name from rollout.revisions", String.class))
                .contains("changed-00002");
        rig.awaitHealth(200);
        assertThat(rig.service("changed").at("/status/latestCreatedRevisionName"))
                .isEqualTo("changed-00002");
    }

    @Test
    void aDatabaseOfTheFirstVersionOpensWhole() throws IOException {
        rig.stop();
        rig.database()
                .execute(
                        "drop table rollout.fence, rollout.domain_mappings; delete from rollout.flyway_schema_history where version > '1'");
        for (String table : List.of("services", "revisions", "events")) {
            String insert = "insert into rollout.%1$s select * from json_populate_record(null::rollout.%1$s, ?::json)";
            Files.readAllLines(Path.of("src/test/resources/first-version", table + ".jsonl"))
                    .forEach(row -> rig.database().update(insert.formatted(table), row));
        }
        rig.start();

        rig.awaitHealth(200);
        assertThat(rig.service("elder").condition("Ready")).isEqualTo("True");
        assertThat(rig.service("elder/revisions").each("/items", "/metadata/name"))
                .containsExactlyInAnyOrder("elder-00001", "elder-00002");
        assertThat(rig.service("elder/rollouts").each("/items", "/phase")).containsExactly("SUCCEEDED");
        assertThat(rig.service("elder/events").each("/items", "/reason")).hasSize(9);
        rig.plan("elder", "elder-00002");
    }

    @Test
    void anEventOfALaterVersionDoesNotKeepTheDatabaseShut() {
        rig.put("later", manifest("later", "1", ""));
        rig.stop();
        rig.database().execute("""
                update rollout.events set body = (body::jsonb || '{"reason": "YET_TO_COME", "more": 1}')::json
                where service = 'default/later'""");
        rig.start();

        rig.awaitHealth(200);
        assertThat(rig.service("later/events").each("/items", "/reason")).containsExactly("Other");
    }

    List<String> storedKeys() {
        try {
            return rig.database().queryForList("select key from rollout.services", String.class);
        } catch (BadSqlGrammarException noTableYet) {
            return List.of();
        }
    }

    @Test
    void withoutPostgresReadsAndTheFeedGoOnAndWritesAreRefused() {
        rig.put("steady", manifest("steady", "1", ""));
        var plan = rig.plan("steady", "steady-00001");
        rig.databaseUp(false);
        try {
            var refused = rig.put("steady", manifest("steady", "2", ""));
            assertThat(refused.status()).isEqualTo(503);
            assertThat(refused.at("/detail")).contains("database");
            rig.awaitHealth(503);
            assertThat(rig.get("/actuator/health/readiness").status()).isEqualTo(200);
            assertThat(rig.service("steady").at("/metadata/generation")).isEqualTo("1");
            assertThat(rig.service("steady/events").status()).isEqualTo(200);
            rig.follow();
            assertThat(rig.plan("steady", "steady-00001").version()).isEqualTo(plan.version());
            rig.report(plan, plan.version(), 1);
        } finally {
            rig.databaseUp(true);
            rig.awaitHealth(200);
        }
        soon(() -> assertThat(rig.service("steady").condition("Ready")).isEqualTo("True"));
        assertThat(rig.put("steady", manifest("steady", "2", "")).at("/status/latestCreatedRevisionName"))
                .isEqualTo("steady-00002");
    }
}
