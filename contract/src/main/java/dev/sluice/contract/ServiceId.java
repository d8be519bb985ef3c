package dev.sluice.contract;

/** A service's namespace and name. Its text, {@code namespace/name}, is the service's key in every feed. */
public record ServiceId(String namespace, String name) {
    public static ServiceId parse(String key) {
        int slash = key.indexOf('/');
        return new ServiceId(key.substring(0, slash), key.substring(slash + 1));
    }

    @Override
    public String toString() {
        return namespace + "/" + name;
    }
}
