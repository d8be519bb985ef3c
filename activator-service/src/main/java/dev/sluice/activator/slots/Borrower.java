package dev.sluice.activator.slots;

import dev.sluice.contract.RevisionId;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Asks the owner for slots. A grant names no request: it goes to whichever has waited longest. */
final class Borrower {
    /** A grant for a client that has left idles a slot for a round trip. Past this many, withdraw them together. */
    private static final int MOST_NEEDLESS = 8;

    private final RevisionId revision;
    private final long epoch;
    private final String owner;
    private final Outbox outbox;
    private final Supplier<Holdings> holdings;
    private long session;
    private int asked;

    Borrower(RevisionId revision, long epoch, String owner, Outbox outbox, Supplier<Holdings> holdings) {
        this.revision = revision;
        this.epoch = epoch;
        this.owner = owner;
        this.outbox = outbox;
        this.holdings = holdings;
    }

    boolean borrowsFrom(String peer) {
        return owner.equals(peer);
    }

    /** Sessions are numbered by the clock, so that they also rise from one borrower to its successor. */
    void sync(long now) {
        session = Math.max(session + 1, now);
        outbox.send(owner, new SlotMessage.Sync(revision, epoch, session, holdings.get(), asked));
    }

    void want(int waiting, long now) {
        if (waiting > asked) {
            outbox.send(owner, new SlotMessage.Want(revision, session, waiting - asked));
            asked = waiting;
        } else if (asked - waiting > MOST_NEEDLESS) {
            asked = waiting;
            sync(now);
        }
    }

    void release(String pod) {
        outbox.send(owner, new SlotMessage.Release(revision, session, pod));
    }

    @Nullable
    String receive(String peer, SlotMessage message, long now) {
        if (!borrowsFrom(peer)) {
            return null;
        }
        if (message instanceof SlotMessage.Grant grant && grant.session() == session) {
            asked--;
            return grant.pod();
        }
        if (message instanceof SlotMessage.Collect collect && collect.epoch() == epoch) {
            sync(now);
        }
        return null;
    }
}
