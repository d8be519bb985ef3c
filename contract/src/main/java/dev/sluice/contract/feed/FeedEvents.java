package dev.sluice.contract.feed;

/** The kinds of server-sent event in a feed. */
final class FeedEvents {
    /** Comes first; the data is the publisher's epoch. */
    static final String EPOCH = "epoch";

    /** The id is a key, the data its value. */
    static final String PUT = "put";

    /** The id is a key that is gone, the data when that was ordered, if the publisher says. */
    static final String DELETE = "delete";

    /** Ends a batch; the data is the position reached. The first batch is the snapshot, an empty one a heartbeat. */
    static final String SYNC = "sync";

    private FeedEvents() {}
}
