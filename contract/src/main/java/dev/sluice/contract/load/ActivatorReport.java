package dev.sluice.contract.load;

import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.pod.Address;
import dev.sluice.contract.pod.Placement;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an activator tells the autoscaler: twice a second, and at once when requests start to wait, when it has applied
 * new routes, and when an unrouted pod finishes its last request. One report is under way at a time, and none is sent
 * twice. An activator follows the routes only once a report has been accepted, so none routes unknown to the
 * autoscaler.
 *
 * @param id new at every start
 * @param sequence rises with every report
 * @param applied the routes in force since before the loads were read: no request goes to a pod that they leave out,
 *     and every request that went there earlier is counted. Null until the first snapshot
 * @param covers the time since the previous report was taken
 * @param loads every revision with anything to count, routed or not
 */
public record ActivatorReport(
        String id,
        Placement placement,
        Address peerAddress,
        long sequence,
        Phase phase,
        @Nullable FeedPosition applied,
        Duration covers,
        List<RevisionLoad> loads) {
    /** {@code POST} answers 204 once the autoscaler counts this activator as live. */
    public static final String PATH = "/activators/reports";

    /** How far an activator is from stopping. */
    public enum Phase {
        SERVING,
        /** Finishing what it holds. It should own no slots. */
        LEAVING,
        /** Goodbye: nothing is in flight, and nothing will be. */
        GONE
    }
}
