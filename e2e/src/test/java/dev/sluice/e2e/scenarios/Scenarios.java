package dev.sluice.e2e.scenarios;

import dev.sluice.e2e.harness.Platform;
import dev.sluice.e2e.harness.Sluice;

/** Stories that hold on every platform. A suite lends them its running Sluice. */
abstract class Scenarios {
    final Sluice sluice;
    final Platform platform;

    Scenarios(Sluice sluice) {
        this.sluice = sluice;
        this.platform = sluice.platform();
    }
}
