package dev.sluice.e2e.knative;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.Installed;
import java.io.IOException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** The Knative API's tests that need an install to themselves. The others share the chart's. */
@Tag("cluster")
@Tag("long")
@EnabledIf("dev.sluice.e2e.harness.Installed#isOnTestCluster")
class KnativeUpheavalsTest implements ThroughUpheavals {
    @AutoClose
    static Installed sluice;

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        sluice.install();
    }

    @Override
    public Kubectl kubectl() {
        return new Kubectl(sluice);
    }

    @Test
    void aHundredServicesAppliedAtOnceAllBecomeReady() {
        String all = IntStream.range(0, 100)
                .mapToObj(i -> WithKubectl.asleep(Kubectl.service("many-" + i, "one", ""))
                        .replace("team: shop", "team: many"))
                .collect(Collectors.joining("---\n"));

        kubectl().apply(all).ok();

        Kubectl.eventually(
                "all of them",
                () -> kubectl()
                        .get("ksvc -l team=many")
                        .path("items")
                        .valueStream()
                        .filter(service -> Kubectl.condition(service, "Ready")
                                .path("status")
                                .asString("")
                                .equals("True"))
                        .count(),
                ready -> ready == 100);
        assertThat(kubectl().call("many-99").ok().revision()).isEqualTo("many-99-00001");
    }
}
