package dev.sluice.activator.slots;

import dev.sluice.contract.RevisionId;
import dev.sluice.contract.route.SlotOwner;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This activator's part in one revision's hard limit: owner, borrower, or neither. */
public final class Slots {
    private final String self;
    private final RevisionId revision;
    private final Outbox outbox;
    private final Supplier<Holdings> holdings;
    private @Nullable Lender lender;
    private @Nullable Borrower borrower;
    private long epoch;

    public Slots(String self, RevisionId revision, Outbox outbox, Supplier<Holdings> holdings) {
        this.self = self;
        this.revision = revision;
        this.outbox = outbox;
        this.holdings = holdings;
    }

    public void follow(@Nullable SlotOwner owner, boolean podsChanged, long now) {
        if (owner == null || owner.epoch() != epoch) {
            lender = null;
            borrower = null;
        }
        if (owner == null) {
            return;
        }
        epoch = owner.epoch();
        if (owner.owner().equals(self)) {
            if (lender == null) {
                lender = new Lender(revision, epoch, outbox);
            }
            lender.list(owner.activators().stream()
                    .map(SlotOwner.Peer::id)
                    .filter(id -> !id.equals(self))
                    .toList());
        } else if (borrower == null) {
            borrower = new Borrower(revision, epoch, owner.owner(), outbox, holdings);
            borrower.sync(now);
        } else if (podsChanged) {
            borrower.sync(now);
        }
    }

    /** This activator may hand out slots, to itself too: it owns them, and knows what the others hold. */
    public boolean isOwner() {
        return lender != null && lender.isOpen();
    }

    /** How many of a pod's slots other activators hold. */
    public int lent(String pod) {
        return lender == null ? 0 : lender.lent(pod);
    }

    /** Lends one slot to the peer that has waited longest, if it has since before {@code time} and can use one. */
    public boolean lendToOlderThan(long time, Function<Set<String>, @Nullable String> freePodAmong) {
        return lender != null && lender.lendToOlderThan(time, freePodAmong);
    }

    /** This many requests wait here. */
    public void want(int waiting, long now) {
        if (borrower != null) {
            borrower.want(waiting, now);
        }
    }

    public void release(String pod) {
        if (borrower != null) {
            borrower.release(pod);
        }
    }

    /** The pods that this activator can use have changed. */
    public void resync(long now) {
        if (borrower != null) {
            borrower.sync(now);
        }
    }

    /** The pod in which this message grants a slot, which must be used or released. */
    public @Nullable String receive(String peer, SlotMessage message, long now) {
        if (lender != null) {
            lender.receive(peer, message, now);
        }
        return borrower == null ? null : borrower.receive(peer, message, now);
    }

    public void linkRestored(String peer, long now) {
        if (lender != null) {
            lender.collect(peer);
        }
        if (borrower != null && borrower.borrowsFrom(peer)) {
            borrower.sync(now);
        }
    }
}
