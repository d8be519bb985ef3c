package dev.sluice.autoscaler.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.fleet.RevisionMemory;
import dev.sluice.autoscaler.scale.ScaleDecision;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

/** The files are as the first version stored them. A new field that can't be null would keep them from being read. */
class FirstVersionTest {
    @Test
    void whatItStoredIsRead() {
        assertThat(read("memory", RevisionMemory.class).pods().served())
                .containsExactly("elder-00002-deployment-wf29x6bd");
        assertThat(read("activator", Activator.Identity.class).id()).isEqualTo("3793-36d64c7c");
        assertThat(read("inputs", ScaleDecision.Inputs.class).podConcurrency()).isEqualTo(100);
    }

    private <T> T read(String file, Class<T> type) {
        return JsonMapper.shared().readValue(getClass().getResourceAsStream("/first-version/" + file + ".json"), type);
    }
}
