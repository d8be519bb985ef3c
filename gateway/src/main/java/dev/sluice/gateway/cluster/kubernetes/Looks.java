package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.ServiceId;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Where the Knative API tells {@link Aliases} each service's {@link Look}. One that is missing here stays as it is. */
public final class Looks {
    private final Map<ServiceId, Look> byService = new ConcurrentHashMap<>();
    private final AtomicBoolean news = new AtomicBoolean();

    public void put(ServiceId service, Look look) {
        if (!look.equals(byService.put(service, look))) {
            news.set(true);
        }
    }

    public void forget(ServiceId service) {
        byService.remove(service);
    }

    public void forgetAll() {
        byService.clear();
    }

    Map<ServiceId, Look> all() {
        return byService;
    }

    /** Whether one has changed since the last call. */
    boolean takeNews() {
        return news.getAndSet(false);
    }
}
