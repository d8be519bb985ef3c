package dev.sluice.contract.plan;

import dev.sluice.contract.ServiceId;

/**
 * The gateway's word that one of a service's internal hosts is not in the cluster's DNS. Repeating it changes nothing.
 *
 * @param message why, and what to do about it; it becomes an event of the service
 */
public record MissingName(ServiceId service, String message) {
    public static final String PATH = "/internal/missing-names";
}
