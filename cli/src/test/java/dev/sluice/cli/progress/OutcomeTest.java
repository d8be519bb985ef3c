package dev.sluice.cli.progress;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.cli.api.Rollout;
import dev.sluice.cli.api.Service;
import dev.sluice.cli.progress.Outcome.Kind;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class OutcomeTest {
    private static final Service APPLIED = service("Unknown", "Deploying", "");

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            done                              | True    |                   |                   | SUCCEEDED    | new | READY
            on its way                        | Unknown | RolloutInProgress | RolloutInProgress | JUDGING      | new |
            paused                            | Unknown | RolloutPaused     | RolloutPaused     | JUDGING      | new | PAUSED
            paused while it still starts      | Unknown | Deploying         | RolloutPaused     | JUDGING      | new | PAUSED
            halted                            | False   | RolloutHalted     | RolloutHalted     | JUDGING      | new | FAILED
            a first revision crashes          | False   | RevisionFailed    | RevisionMissing   |              |     | FAILED
            a canary crashes, and may recover | False   | RevisionFailed    | RolloutInProgress | JUDGING      | new |
            traffic is on its way back        | False   | RolledBack        | RolloutInProgress | ROLLING_BACK | new |
            traffic is back                   | False   | RolledBack        |                   | ROLLED_BACK  | new | ROLLED_BACK
            traffic is back after a crash     | False   | RevisionFailed    |                   | ROLLED_BACK  | new | ROLLED_BACK
            an older rollback is not this one | False   | RevisionFailed    |                   | ROLLED_BACK  | old | FAILED
            a pinned revision is broken       | False   | RevisionMissing   | RevisionMissing   | MOVING       |     | FAILED
            """)
    void outcomes(String story, String ready, String reason, String routes, String phase, String canary, Kind kind) {
        assertThat(kindOf(service(ready, reason, routes), rollout(phase, canary)))
                .isEqualTo(kind);
    }

    @Test
    void theSuccessOfAnotherSpecIsNotOurs() {
        Service newer = service("True", "", "");
        ((ObjectNode) newer.json().path("metadata")).put("generation", 3);
        Service namesake = service("True", "", "");
        ((ObjectNode) namesake.json().path("metadata")).put("uid", "another");
        Service older = service("True", "", "");
        ((ObjectNode) older.json().path("status")).put("observedGeneration", 1);
        Service undone = service("True", "", "");
        undone.json()
                .withArray("/status/conditions")
                .addObject()
                .put("type", "FollowsSpec")
                .put("status", "False");
        Rollout succeeded = rollout("SUCCEEDED", "new");

        assertThat(kindOf(newer, succeeded)).isEqualTo(Kind.SUPERSEDED);
        assertThat(kindOf(namesake, succeeded)).isEqualTo(Kind.SUPERSEDED);
        assertThat(kindOf(older, succeeded)).isNull();
        assertThat(kindOf(undone, succeeded)).isEqualTo(Kind.UNDONE);
    }

    private static Kind kindOf(Service now, Rollout rollout) {
        return Outcome.of(APPLIED, now, rollout).map(Outcome::kind).orElse(null);
    }

    private static Service service(String ready, String reason, String routesReason) {
        return new Service(JsonMapper.shared().readTree("""
                {"metadata": {"uid": "u", "generation": 2},
                 "status": {"observedGeneration": 2, "latestCreatedRevisionName": "new", "conditions": [
                   {"type": "Ready", "status": "%s", "reason": "%s"}, {"type": "RoutesReady", "reason": "%s"}]}}
                """.formatted(ready, reason, routesReason)));
    }

    private static Rollout rollout(String phase, String canary) {
        ObjectNode list = JsonMapper.shared().createObjectNode();
        if (phase != null) {
            ObjectNode rollout = list.putArray("items").addObject().put("phase", phase);
            rollout.put("endedAt", phase.contains("ING") ? null : "2027-01-01T00:00:00Z");
            rollout.putObject("canary").put("revision", canary);
        }
        return Rollout.newestOf(list);
    }
}
