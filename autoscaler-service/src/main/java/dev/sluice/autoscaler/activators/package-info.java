/** Which activators are live, what they have applied and have in flight, and which one owns a hard limit. */
@Decision
package dev.sluice.autoscaler.activators;

import dev.sluice.contract.Decision;
