/** Whether a canary is worse than the stable revision, on evidence that may be read at any time. */
@Decision
package dev.sluice.rollout.verdict;

import dev.sluice.contract.Decision;
