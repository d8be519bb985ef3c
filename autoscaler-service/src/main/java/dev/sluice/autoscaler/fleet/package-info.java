/** Every service that the autoscaler knows: news in, effects out. Production and the simulator both run this. */
@Decision
package dev.sluice.autoscaler.fleet;

import dev.sluice.contract.Decision;
