package dev.sluice.e2e;

import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.scenarios.Churn;
import dev.sluice.e2e.scenarios.Failover;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** The chart with two replicas of everything, on the test cluster. */
@Tag("cluster")
@EnabledIfEnvironmentVariable(named = "KUBECONFIG", matches = ".+")
class FailoverTest {
    @AutoClose
    static Installed sluice;

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        sluice.install("--set=replicas=2");
    }

    @Nested
    @Tag("long")
    class FullLengthTest extends Failover {
        FullLengthTest() {
            super(sluice, Churn.Length.FULL);
        }
    }
}
