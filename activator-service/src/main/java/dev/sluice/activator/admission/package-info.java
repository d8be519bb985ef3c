/**
 * Which pod serves a request, and when. Times are nanoseconds on a monotonic clock that starts at zero. One service's
 * objects are used by one thread at a time.
 */
@Decision
package dev.sluice.activator.admission;

import dev.sluice.contract.Decision;
