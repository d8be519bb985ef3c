package dev.sluice.e2e;

import dev.sluice.e2e.harness.Kubernetes;
import dev.sluice.e2e.harness.Sluice;
import dev.sluice.e2e.scenarios.Churn;
import dev.sluice.e2e.scenarios.InsideAPod;
import dev.sluice.e2e.scenarios.OnStandby;
import dev.sluice.e2e.scenarios.Restarts;
import dev.sluice.e2e.scenarios.Rollouts;
import dev.sluice.e2e.scenarios.Scaling;
import dev.sluice.e2e.scenarios.Serving;
import dev.sluice.e2e.scenarios.UnderAnHpa;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * Every scenario on real pods. They share one Sluice, and use a cluster only if KUBECONFIG names it. Scaling and rollouts
 * run here at full length only, as their short forms show nothing that processes don't.
 */
@Tag("cluster")
@EnabledIfEnvironmentVariable(named = "KUBECONFIG", matches = ".+")
class OnKubernetesTest {
    @AutoClose
    static Sluice sluice;

    @BeforeAll
    static void up() throws IOException {
        sluice = Sluice.on(new Kubernetes());
    }

    @Nested
    class ServingTest extends Serving {
        ServingTest() {
            super(sluice);
        }
    }

    @Nested
    class InsideAPodTest extends InsideAPod {
        InsideAPodTest() {
            super(sluice);
        }
    }

    @Nested
    class OnStandbyTest extends OnStandby {
        OnStandbyTest() {
            super(sluice);
        }
    }

    @Nested
    class UnderAnHpaTest extends UnderAnHpa {
        UnderAnHpaTest() {
            super(sluice);
        }
    }

    @Nested
    class ChurnTest extends Churn {
        ChurnTest() {
            super(sluice, Length.SHORT);
        }
    }

    @Nested
    @Tag("long")
    class FullLengthChurnTest extends Churn {
        FullLengthChurnTest() {
            super(sluice, Length.FULL);
        }
    }

    @Nested
    @Tag("long")
    class FullLengthScalingTest extends Scaling {
        FullLengthScalingTest() {
            super(sluice, Churn.Length.FULL);
        }
    }

    @Nested
    @Tag("long")
    class FullLengthRolloutsTest extends Rollouts {
        FullLengthRolloutsTest() {
            super(sluice, Churn.Length.FULL);
        }
    }

    @Nested
    class RestartsTest extends Restarts {
        RestartsTest() {
            super(sluice);
        }
    }
}
