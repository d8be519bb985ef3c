/**
 * Hard limits across activators. One activator owns a revision's slots and lends them to the others.
 *
 * <p>A borrower opens a session by telling all that it holds, and then sends only changes. Whenever anything may have
 * been missed (a new epoch, a new link, other pods) it opens another. It uses no grant from an earlier session, so the
 * owner may replace its account outright. The owner's count is therefore never too low, and too high only until the
 * next session.
 */
@Decision
package dev.sluice.activator.slots;

import dev.sluice.contract.Decision;
