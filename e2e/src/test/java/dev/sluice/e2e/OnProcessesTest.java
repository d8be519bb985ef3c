package dev.sluice.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.e2e.harness.App;
import dev.sluice.e2e.harness.Processes;
import dev.sluice.e2e.harness.Sluice;
import dev.sluice.e2e.scenarios.Churn;
import dev.sluice.e2e.scenarios.Restarts;
import dev.sluice.e2e.scenarios.Rollouts;
import dev.sluice.e2e.scenarios.Safety;
import dev.sluice.e2e.scenarios.Scaling;
import dev.sluice.e2e.scenarios.Serving;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every scenario on processes. They share one Sluice. */
class OnProcessesTest {
    @AutoClose
    static Sluice sluice;

    @BeforeAll
    static void up() throws IOException {
        sluice = Sluice.on(new Processes());
    }

    @Test
    void theHpaClassIsRefusedByName() {
        try (App app = sluice.app("counted").scaling("class", "hpa.autoscaling.knative.dev")) {
            app.apply().ok();

            assertThat(app.awaitReadyCondition("False").path("message").asString())
                    .contains("hpa.autoscaling.knative.dev needs Kubernetes");
        }
    }

    @Nested
    class SafetyTest extends Safety {
        SafetyTest() {
            super(sluice);
        }
    }

    @Nested
    class ServingTest extends Serving {
        ServingTest() {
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
    class ScalingTest extends Scaling {
        ScalingTest() {
            super(sluice, Churn.Length.SHORT);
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
    class RolloutsTest extends Rollouts {
        RolloutsTest() {
            super(sluice, Churn.Length.SHORT);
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
