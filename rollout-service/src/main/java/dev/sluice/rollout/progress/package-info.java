/** A rollout's course from start to end: steps, verdicts, pauses, and the way back. */
@Decision
package dev.sluice.rollout.progress;

import dev.sluice.contract.Decision;
