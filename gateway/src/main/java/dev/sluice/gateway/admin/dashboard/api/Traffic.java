package dev.sluice.gateway.admin.dashboard.api;

import dev.sluice.contract.ServiceId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The services that have traffic.
 *
 * @param caveat why their figures may be out of date, if they may
 */
public record Traffic(List<Activity> items, @Nullable String caveat) {
    public Activity of(ServiceId service) {
        return items.stream()
                .filter(each -> each.id().equals(service))
                .findAny()
                .orElse(Activity.none(service));
    }
}
