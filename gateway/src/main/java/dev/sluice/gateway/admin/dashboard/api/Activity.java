package dev.sluice.gateway.admin.dashboard.api;

import dev.sluice.contract.ServiceId;
import org.jspecify.annotations.Nullable;

/** A service's traffic now, and how its requests of the last half minute went. */
public record Activity(
        String namespace,
        String name,
        double requestsPerSecond,
        int waiting,
        @Nullable Recent recent) {

    public record Recent(
            long requests,
            long errors,
            @Nullable Double p50Millis,
            @Nullable Double p99Millis) {}

    public static Activity none(ServiceId service) {
        return new Activity(service.namespace(), service.name(), 0, 0, null);
    }

    public ServiceId id() {
        return new ServiceId(namespace, name);
    }

    /** A request is counted when it comes and its error when it ends, so errors can outnumber requests. */
    public double errorShare() {
        return recent == null ? 0 : (double) recent.errors / Math.max(recent.requests, recent.errors);
    }

    /** One in a hundred, and more than a stray one or two. */
    public boolean isFailing() {
        return recent != null && recent.errors >= 3 && errorShare() >= 0.01;
    }
}
