package dev.sluice.activator.admission;

import dev.sluice.contract.plan.Split;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Leads from a request's host and draw to a revision's lane. */
final class Splits {
    private record Portion(int below, @Nullable Lane lane) {}

    private record Host(boolean isPublic, List<Portion> portions) {}

    private final Map<String, Host> hosts = new HashMap<>();

    Splits(List<Split> splits, Map<String, Lane> lanes) {
        for (Split split : splits) {
            List<Portion> portions = new ArrayList<>();
            int sum = 0;
            for (Split.Share share : split.shares()) {
                sum += share.percent();
                portions.add(new Portion(sum, lanes.get(share.revision())));
            }
            split.internalHosts().forEach(host -> hosts.put(host, new Host(false, portions)));
            split.publicHosts().forEach(host -> hosts.put(host, new Host(true, portions)));
        }
    }

    @Nullable
    Lane laneOf(Ticket ticket) {
        Host host = hosts.get(ticket.host);
        if (host != null && (host.isPublic || ticket.internal)) {
            for (Portion portion : host.portions) {
                if (ticket.draw < portion.below) {
                    return portion.lane;
                }
            }
        }
        return null;
    }
}
