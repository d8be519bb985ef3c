package dev.sluice.rollout.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.contract.access.Grant;
import dev.sluice.rollout.service.Service;
import java.util.Map;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * The services that a list or a watch is about.
 *
 * @param namespace absent for all
 * @param name absent for all
 * @param caller sees only their own namespaces
 */
public record Scope(@Nullable String namespace, @Nullable String name, Selector selector, Grant caller) {
    public boolean covers(Service service) {
        return (name == null || name.equals(service.id().name()))
                && covers(service.id().namespace(), service.manifest().labels());
    }

    boolean covers(String itsNamespace, Map<String, String> labels) {
        return (namespace == null || namespace.equals(itsNamespace))
                && caller.mayRead(itsNamespace)
                && selector.matches(labels);
    }

    /** The stretch of sorted keys, {@code namespace/name}, that it can lie in. */
    NavigableSet<String> within(NavigableSet<String> keys) {
        if (namespace == null) {
            return keys;
        }
        String first = namespace + "/" + requireNonNullElse(name, "");
        return keys.subSet(first, true, name == null ? first + Character.MAX_VALUE : first, true);
    }
}
