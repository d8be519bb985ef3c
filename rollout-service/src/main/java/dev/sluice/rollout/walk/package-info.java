/** How fast traffic may move between revisions, and which pods that takes: a share follows its ready pods. */
@Decision
package dev.sluice.rollout.walk;

import dev.sluice.contract.Decision;
