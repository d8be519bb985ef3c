package dev.sluice.contract.feed;

/**
 * How far a feed has come.
 *
 * @param stream new at every start of the publisher. Versions of different streams can't be compared
 */
public record FeedPosition(String stream, long version) {
    public boolean hasReached(FeedPosition other) {
        return stream.equals(other.stream) && version >= other.version;
    }
}
