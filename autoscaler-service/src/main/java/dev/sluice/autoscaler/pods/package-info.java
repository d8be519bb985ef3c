/** Which of a revision's pods start, take traffic, drain and stop. */
@Decision
package dev.sluice.autoscaler.pods;

import dev.sluice.contract.Decision;
