package dev.sluice.simulator;

import dev.sluice.contract.load.ActivatorReport;
import dev.sluice.contract.plan.ServicePlan;

/** What a {@link World} runs: Sluice's autoscaler, or the baseline. */
interface Autoscaler {
    void plan(ServicePlan plan);

    void report(SimulatedActivator sender, ActivatorReport report);
}
