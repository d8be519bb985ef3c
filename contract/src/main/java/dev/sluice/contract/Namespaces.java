package dev.sluice.contract;

import java.util.List;
import java.util.Optional;

/**
 * Where services may live. A pod can mount any Secret of its namespace, so Sluice's own is never among them.
 *
 * @param listed {@code sluice.namespaces}; empty for all but {@code kube-system}
 * @param own {@code sluice.own-namespace}; empty if Sluice runs outside the cluster
 */
@Decision
public record Namespaces(List<String> listed, String own) {
    private static final String SYSTEM = "kube-system";

    public Namespaces {
        listed = listed.stream().filter(name -> !name.isEmpty()).distinct().toList();
        for (String name : listed) {
            if (!name.matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?")) {
                throw new IllegalArgumentException(
                        "sluice.namespaces takes names with commas between them, not '" + name + "'");
            }
        }
        if (listed.contains(own)) {
            throw new IllegalArgumentException("sluice.namespaces can't hold " + own
                    + ", Sluice's own namespace: whoever deploys there could read its secrets");
        }
    }

    public boolean allows(String namespace) {
        return objection(namespace).isEmpty();
    }

    /** Why no service may live there, and what to do about it. */
    public Optional<String> objection(String namespace) {
        if (!own.isEmpty() && namespace.equals(own)) {
            return Optional.of("'" + own + "' is Sluice's own namespace, where no service may run; choose another");
        }
        return (listed.isEmpty() ? !namespace.equals(SYSTEM) : listed.contains(namespace))
                ? Optional.empty()
                : Optional.of("Sluice runs no services in namespace '" + namespace
                        + "'; choose another, or ask the operator to list it in sluice.namespaces");
    }
}
