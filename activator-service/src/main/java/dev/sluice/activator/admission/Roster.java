package dev.sluice.activator.admission;

import dev.sluice.contract.pod.Address;
import dev.sluice.contract.route.Backend;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A revision's pods: those that are routed, and those that no longer are but still have requests. */
final class Roster {
    /** A pod that comes back at another address is another process. Nothing else about it starts it afresh. */
    private record Key(String pod, Address address) {}

    private final Map<Key, PodState> known = new HashMap<>();
    private List<PodState> routed = List.of();

    List<PodState> routed() {
        return routed;
    }

    void route(List<Backend.Endpoint> endpoints, Function<Backend.Endpoint, PodState> newPod) {
        routed = endpoints.stream()
                .map(endpoint -> known.computeIfAbsent(
                        new Key(endpoint.pod(), endpoint.address()), key -> newPod.apply(endpoint)))
                .toList();
        for (int index = 0; index < routed.size(); index++) {
            routed.get(index).warming = endpoints.get(index).warming();
        }
        Set<PodState> kept = new HashSet<>(routed);
        known.values().forEach(pod -> pod.setRouted(kept.contains(pod)));
        known.values().removeIf(Roster::isDrained);
    }

    /** True if this was an unrouted pod with nothing left in flight. */
    boolean forgetIfDrained(PodState pod) {
        return isDrained(pod) && known.remove(new Key(pod.name(), pod.address()), pod);
    }

    @Nullable
    PodState usable(String name) {
        for (PodState pod : routed) {
            if (pod.name().equals(name) && pod.health.isIn()) {
                return pod;
            }
        }
        return null;
    }

    Set<String> usable() {
        return routed.stream()
                .filter(pod -> pod.health.isIn())
                .map(PodState::name)
                .collect(Collectors.toSet());
    }

    List<String> failing() {
        return routed.stream()
                .filter(pod -> pod.health.isFailing())
                .map(PodState::name)
                .toList();
    }

    Map<String, Integer> inFlight() {
        return known.values().stream()
                .filter(pod -> pod.inFlight > 0)
                .collect(Collectors.toMap(PodState::name, pod -> pod.inFlight, Integer::sum));
    }

    private static boolean isDrained(PodState pod) {
        return !pod.isRouted() && pod.inFlight == 0;
    }
}
