/** How many pods a revision's traffic needs, from what its pods were seen to do. */
@Decision
package dev.sluice.autoscaler.demand;

import dev.sluice.contract.Decision;
