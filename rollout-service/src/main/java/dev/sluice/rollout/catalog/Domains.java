package dev.sluice.rollout.catalog;

import dev.sluice.contract.ServiceId;
import dev.sluice.rollout.domain.DomainMapping;
import dev.sluice.rollout.input.Refusal;
import dev.sluice.rollout.service.Service;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;

/** The catalog's domain mappings. Its public methods are for any thread, the others for the {@link Registrar}'s. */
public final class Domains {
    private final Catalog catalog;
    private final Catalog.Listener listener;
    private final ConcurrentNavigableMap<String, DomainMapping> byHost = new ConcurrentSkipListMap<>();
    private final Map<ServiceId, Set<String>> byTarget = new HashMap<>();

    Domains(Catalog catalog, Catalog.Listener listener) {
        this.listener = listener;
        this.catalog = catalog;
    }

    public DomainMapping get(String namespace, String host) {
        catalog.requireLoaded();
        DomainMapping mapping = find(host);
        if (mapping == null || !mapping.namespace().equals(namespace)) {
            throw new Refusal(
                    HttpStatus.NOT_FOUND, "Namespace '" + namespace + "' has no domain mapping '" + host + "'.");
        }
        return mapping;
    }

    /** In order of host, from just after {@code after}. */
    public Stream<DomainMapping> list(Scope scope, @Nullable String after) {
        catalog.requireLoaded();
        return byHost.tailMap(after == null ? "" : after, false).values().stream()
                .filter(mapping ->
                        scope.covers(mapping.namespace(), mapping.written().labels()));
    }

    /** The service of this name, or else the one that has it as {@code TAG-NAME}. */
    public Optional<Service> serviceAt(ServiceId target) {
        String label = target.name();
        return IntStream.range(0, label.length())
                .filter(start -> start == 0 || label.charAt(start - 1) == '-')
                .mapToObj(start -> new ServiceId(target.namespace(), label.substring(start)))
                .flatMap(id -> Stream.ofNullable(catalog.find(id)))
                .filter(service -> Claims.hosts(service).contains(label))
                .findFirst();
    }

    /** A host of two labels is also a service's short name in the cluster, and belongs to whichever came first. */
    void checkNotAShortName(String host) {
        String[] labels = host.split("\\.", -1);
        if (labels.length == 2 && serviceAt(new ServiceId(labels[1], labels[0])).isPresent()) {
            throw new Refusal(HttpStatus.CONFLICT, "The host '" + host + "' is a service's name inside the cluster.");
        }
    }

    void checkShortNamesAreFree(Service service) {
        for (String label : Claims.hosts(service)) {
            String host = label + "." + service.id().namespace();
            if (byHost.containsKey(host)) {
                throw new Refusal(
                        HttpStatus.CONFLICT,
                        "The name '" + host + "', which " + service.id()
                                + " would have inside the cluster, belongs to a DomainMapping. Choose another.");
            }
        }
    }

    public @Nullable DomainMapping find(String host) {
        return byHost.get(host);
    }

    Set<String> hosts() {
        return byHost.keySet();
    }

    Set<String> hostsOf(ServiceId target) {
        return byTarget.getOrDefault(target, Set.of());
    }

    /** By the first label of the host that they stand for. */
    Map<String, List<String>> hostsOf(Service service) {
        if (byTarget.isEmpty()) {
            return Map.of();
        }
        Map<String, List<String>> hosts = new TreeMap<>();
        for (String label : Claims.hosts(service)) {
            hosts.put(label, List.copyOf(hostsOf(new ServiceId(service.id().namespace(), label))));
        }
        hosts.values().removeIf(List::isEmpty);
        return hosts;
    }

    /** Null removes it. */
    void set(String host, @Nullable DomainMapping mapping) {
        DomainMapping before = mapping == null ? byHost.remove(host) : byHost.put(host, mapping);
        if (before != null) {
            byTarget.computeIfPresent(before.target(), (target, hosts) -> {
                hosts.remove(host);
                return hosts.isEmpty() ? null : hosts;
            });
        }
        if (mapping != null) {
            byTarget.computeIfAbsent(mapping.target(), target -> new TreeSet<>())
                    .add(host);
        }
        tell(host);
    }

    /** A mapping's status follows from its service. */
    void follow(Change change) {
        Stream.concat(Stream.ofNullable(change.before()), Stream.ofNullable(change.after()))
                .flatMap(side -> hostsOf(side).values().stream())
                .flatMap(List::stream)
                .distinct()
                .forEach(this::tell);
    }

    private void tell(String host) {
        DomainMapping mapping = find(host);
        listener.mapped(
                host,
                mapping,
                mapping == null ? null : serviceAt(mapping.target()).orElse(null));
    }
}
