package dev.sluice.contract.feed;

/** The kinds of server-sent event in a feed. */
final class FeedEvents {
    /** The id is a key, the data its value. */
    static final String PUT = "put";

    /** The id is a key that is gone. */
    static final String DELETE = "delete";

    /** Ends a batch; the data is the position reached. The first batch is the snapshot, an empty one a heartbeat. */
    static final String SYNC = "sync";

    private FeedEvents() {}
}
