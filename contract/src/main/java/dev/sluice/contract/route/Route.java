package dev.sluice.contract.route;

import dev.sluice.contract.ServiceId;
import dev.sluice.contract.plan.Split;
import java.util.List;

/** All that an activator needs to serve one service: its hosts, and a backend for each revision that they name. */
public record Route(ServiceId service, List<Split> splits, List<Backend> backends) {
    public static final String FEED = "/activators/routes";
}
