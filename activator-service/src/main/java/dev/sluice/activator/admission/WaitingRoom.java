package dev.sluice.activator.admission;

/**
 * Bounds the requests that wait, in count and in bytes, across all services. A service may hold no more than is still
 * free, so one that is flooded takes at most half of the room, two take two thirds, and some is always left.
 */
public final class WaitingRoom {
    private final int mostRequests;
    private final long mostBytes;
    private int requests;
    private long bytes;

    public WaitingRoom(int mostRequests, long mostBytes) {
        this.mostRequests = mostRequests;
        this.mostBytes = mostBytes;
    }

    public synchronized int requests() {
        return requests;
    }

    public synchronized long bytes() {
        return bytes;
    }

    /** One service's part of the room. */
    final class Share {
        private int ownRequests;
        private long ownBytes;

        boolean tryAdd(int moreRequests, long moreBytes) {
            synchronized (WaitingRoom.this) {
                add(moreRequests, moreBytes);
                boolean fits =
                        (moreRequests == 0 || ownRequests <= mostRequests - requests) && ownBytes <= mostBytes - bytes;
                if (!fits) {
                    add(-moreRequests, -moreBytes);
                }
                return fits;
            }
        }

        void add(int moreRequests, long moreBytes) {
            synchronized (WaitingRoom.this) {
                ownRequests += moreRequests;
                ownBytes += moreBytes;
                requests += moreRequests;
                bytes += moreBytes;
            }
        }
    }
}
