/** Knative's windows: averages over seconds, the panic rule, and the sliding maximum behind the delay. */
@Decision
package dev.sluice.autoscaler.window;

import dev.sluice.contract.Decision;
