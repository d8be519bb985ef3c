package dev.sluice.activator.slots;

import dev.sluice.contract.RevisionId;

/** What activators say to each other about one revision's slots. */
public sealed interface SlotMessage {
    RevisionId revision();

    /** Owner to borrower: open a session. */
    record Collect(RevisionId revision, long epoch) implements SlotMessage {}

    /** Borrower to owner: opens a session, whose number is higher than any before. */
    record Sync(RevisionId revision, long epoch, long session, Holdings holdings, int wanted) implements SlotMessage {}

    /** Borrower to owner: this many more requests wait. */
    record Want(RevisionId revision, long session, int count) implements SlotMessage {}

    /** Owner to borrower: one slot in this pod. */
    record Grant(RevisionId revision, long session, String pod) implements SlotMessage {}

    /** Borrower to owner: one slot in this pod is free again, used or not. */
    record Release(RevisionId revision, long session, String pod) implements SlotMessage {}
}
