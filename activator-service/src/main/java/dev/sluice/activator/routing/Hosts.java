package dev.sluice.activator.routing;

import dev.sluice.contract.route.Route;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a host's service in constant time and without a lock. One thread changes it. */
final class Hosts {
    // Tag "a" of service "b" and service "a-b" claim the same host. Each list is immutable, and its first gate wins.
    private final Map<String, List<Gate>> claims = new ConcurrentHashMap<>();

    @Nullable
    Gate find(String host) {
        List<Gate> gates = claims.get(host);
        return gates == null ? null : gates.get(0);
    }

    void change(Gate gate, Route before, Route after) {
        Set<String> had = hostsOf(before);
        Set<String> has = hostsOf(after);
        has.stream().filter(host -> !had.contains(host)).forEach(host -> claim(host, gate));
        had.stream().filter(host -> !has.contains(host)).forEach(host -> giveUp(host, gate));
    }

    /** The longest name wins, which is a service's own before any tag's, and the same at every activator. */
    private void claim(String host, Gate gate) {
        claims.put(
                host,
                Stream.concat(claims.getOrDefault(host, List.of()).stream(), Stream.of(gate))
                        .sorted(Comparator.comparingInt(
                                other -> -other.service().name().length()))
                        .toList());
    }

    private void giveUp(String host, Gate gate) {
        claims.computeIfPresent(host, (key, gates) -> {
            List<Gate> rest = gates.stream().filter(other -> other != gate).toList();
            return rest.isEmpty() ? null : rest;
        });
    }

    private static Set<String> hostsOf(Route route) {
        return route.splits().stream()
                .flatMap(split -> Stream.concat(split.publicHosts().stream(), split.internalHosts().stream()))
                .collect(Collectors.toSet());
    }
}
