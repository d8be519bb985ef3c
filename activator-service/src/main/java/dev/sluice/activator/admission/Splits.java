package dev.sluice.activator.admission;

import dev.sluice.contract.plan.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads from a request's host and draw to a revision's lane. */
final class Splits {
    private record Portion(
            int below, @Nullable Lane lane, @Nullable Lane spillsTo) {}

    private record Host(boolean isPublic, List<Portion> portions, Split.@Nullable Stickiness stickiness) {}

    private final Map<String, Host> hosts = new HashMap<>();
    private final boolean spills;
    private final boolean sticks;

    Splits(List<Split> splits, Map<String, Lane> lanes) {
        for (Split split : splits) {
            List<Portion> portions = new ArrayList<>();
            int sum = 0;
            for (Split.Share share : split.shares()) {
                sum += share.percent();
                portions.add(new Portion(sum, lanes.get(share.revision()), lanes.get(share.spillsTo())));
            }
            // With one revision there is nothing to stick to, so nobody is given a cookie.
            Split.Stickiness stickiness = portions.size() > 1 ? split.stickiness() : null;
            split.internalHosts().forEach(host -> hosts.put(host, new Host(false, portions, stickiness)));
            split.publicHosts().forEach(host -> hosts.put(host, new Host(true, portions, stickiness)));
        }
        spills = splits.stream().flatMap(split -> split.shares().stream()).anyMatch(share -> share.spillsTo() != null);
        sticks = hosts.values().stream().anyMatch(host -> host.stickiness != null);
    }

    /** Whether any share may spill. */
    boolean spills() {
        return spills;
    }

    Split.@Nullable Stickiness stickinessOf(Ticket ticket) {
        Host host = sticks ? hostOf(ticket) : null;
        return host == null ? null : host.stickiness;
    }

    @Nullable
    Lane laneOf(Ticket ticket) {
        Portion portion = portionOf(ticket);
        return portion == null ? null : portion.lane;
    }

    /** Where else a waiting request may go: over the spill, or back to where its draw fell. */
    @Nullable
    Lane alternativeFor(Ticket ticket) {
        Portion portion = ticket.sticky ? null : portionOf(ticket);
        if (portion == null || portion.spillsTo == null) {
            return null;
        }
        return portion.spillsTo.equals(ticket.lane) ? portion.lane : portion.spillsTo;
    }

    private @Nullable Portion portionOf(Ticket ticket) {
        Host host = hostOf(ticket);
        if (host != null) {
            for (Portion portion : host.portions) {
                if (ticket.draw < portion.below) {
                    return portion;
                }
            }
        }
        return null;
    }

    private @Nullable Host hostOf(Ticket ticket) {
        Host host = hosts.get(ticket.host);
        return host != null && (host.isPublic || ticket.internal) ? host : null;
    }
}
