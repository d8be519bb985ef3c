package dev.sluice.cli.api;

import dev.sluice.cli.Failure;

/** Which service. */
public record ServiceName(String namespace, String name) {
    private static final String DEFAULT_NAMESPACE = "default";

    /** Checks what a user typed. */
    public static ServiceName of(String namespace, String name) {
        return new ServiceName(checked("namespace", namespace), checked("service", name));
    }

    /** Anything else could make a path that means another call. */
    public static String checked(String what, String name) {
        if (!name.matches("[a-z0-9]([-a-z0-9.]{0,251}[a-z0-9])?")) {
            throw new Failure("'%s' can't name a %s: use lower-case letters, digits and '-'.%s"
                    .formatted(name, what, name.contains("/") ? " Give the name alone, and a namespace with -n." : ""));
        }
        return name;
    }

    /** How to name it in a command. */
    public String asArguments() {
        return namespace.equals(DEFAULT_NAMESPACE) ? name : name + " -n " + namespace;
    }

    String path() {
        return "/namespaces/" + Door.escape(namespace) + "/services/" + Door.escape(name);
    }

    @Override
    public String toString() {
        return namespace.equals(DEFAULT_NAMESPACE) ? name : namespace + "/" + name;
    }
}
