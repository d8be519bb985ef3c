package dev.sluice.cli.api;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ServiceTest {
    @ParameterizedTest
    @CsvSource({"2, True, READY", "2, False, FAILED", "2, Unknown, PENDING", "1, True, PENDING", "1, False, PENDING"})
    void onlyAStatusOfTheNewestGenerationCounts(int observed, String ready, Service.Readiness expected) {
        String json = """
                {"metadata": {"generation": 2}, "status": {"observedGeneration": %d, "conditions": [
                  {"type": "RoutesReady", "status": "True"}, {"type": "Ready", "status": "%s"}]}}
                """.formatted(observed, ready);

        assertThat(new Service(JsonMapper.shared().readTree(json)).readiness()).isEqualTo(expected);
    }
}
