package dev.sluice.activator.slots;

import java.util.Map;
import java.util.Set;

/**
 * What a borrower has and can use.
 *
 * @param inFlight by pod name
 * @param usable the pods that it routes to and has in rotation
 */
public record Holdings(Map<String, Integer> inFlight, Set<String> usable) {}
