package dev.sluice.gateway.cluster.kubelet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.contract.plan.PodTemplate;
import dev.sluice.contract.pod.Fault;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import tools.jackson.databind.json.JsonMapper;

class EnvironmentTest {
    @Test
    void variablesThatMultiplyAreRefusedBeforeTheyAreExpanded() {
        assertThat(faultOf(10, "$(V10)")).isEmpty();
        assertThat(faultOf(70, "")).get().extracting(Fault::message).asString().contains("expand past 8 MiB");
        assertThat(faultOf(10, "$(V10)".repeat(10_000))).isPresent();
    }

    @Test
    @Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void referencesThatNeverCloseStayAndCostOnePass() {
        var pod = new PodRecord.Identity(null, "pod", "", null, new PodTemplate(null, null, null, "", 0, null), 0);
        var environment = new Environment(pod, null, JsonMapper.shared().createObjectNode());
        String unclosed = "$(".repeat(500_000);

        assertThat(environment.expand(List.of("$(HOSTNAME) $$(HOSTNAME) $(OTHER) " + unclosed + "$$")))
                .containsExactly("pod $(HOSTNAME) $(OTHER) " + unclosed + "$");
    }

    private static Optional<Fault> faultOf(int doublings, String argument) {
        var variables = IntStream.rangeClosed(0, doublings)
                .mapToObj(i -> Map.of("name", "V" + i, "value", i == 0 ? "ab" : ("$(V" + (i - 1) + ")").repeat(2)))
                .toList();
        var container = Map.of("name", "app", "env", variables, "args", List.of(argument));
        var refusals = new Refusals("a process");
        refusals.checkContainers(
                JsonMapper.shared().valueToTree(Map.of("containers", List.of(container))),
                Set.of(),
                (json, subject) -> {});
        return refusals.fault("Refused");
    }
}
