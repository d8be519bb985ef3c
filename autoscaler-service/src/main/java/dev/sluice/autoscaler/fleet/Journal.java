package dev.sluice.autoscaler.fleet;

import dev.sluice.autoscaler.activators.Activator;
import dev.sluice.autoscaler.scale.ScaleDecision;
import dev.sluice.contract.RevisionId;
import dev.sluice.contract.ServiceId;
import java.util.List;

/** What the {@link Fleet} wants kept. Decisions never wait for it. */
public interface Journal {
    void remember(RevisionId revision, RevisionMemory memory);

    void forget(RevisionId revision);

    void rememberActivators(List<Activator.Identity> live);

    void decided(RevisionId revision, ScaleDecision decision);

    void tallied(RevisionId revision, Tally.Sums sums);

    /** Drops a deleted service's decisions and history. */
    void erase(ServiceId service);
}
