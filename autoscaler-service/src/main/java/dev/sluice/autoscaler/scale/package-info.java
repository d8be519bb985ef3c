/** How many pods a revision should have, and why. */
@Decision
package dev.sluice.autoscaler.scale;

import dev.sluice.contract.Decision;
