package dev.sluice.e2e.chart;

import dev.sluice.e2e.harness.Installed;
import dev.sluice.e2e.scenarios.InsideAPod;
import dev.sluice.e2e.scenarios.OnStandby;
import dev.sluice.e2e.scenarios.ServiceToService;
import dev.sluice.e2e.scenarios.UnderAnHpa;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Scenarios that depend on the chart's roles, admission policy and Services. */
@Tag("cluster")
@Tag("long")
@EnabledIfEnvironmentVariable(named = "KUBECONFIG", matches = ".+")
class InstalledWorkloadsTest {
    @AutoClose
    static Installed sluice;

    @BeforeAll
    static void install() throws IOException {
        sluice = new Installed();
        sluice.install();
    }

    @Nested
    class ServiceToServiceTest extends ServiceToService {
        ServiceToServiceTest() {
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
}
