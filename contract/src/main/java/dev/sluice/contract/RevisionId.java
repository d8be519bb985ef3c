package dev.sluice.contract;

/** A revision. A service that is deleted and made again reuses its revisions' names, so the uid tells them apart. */
public record RevisionId(ServiceId service, String name, String uid) {
    public String namespace() {
        return service.namespace();
    }

    @Override
    public String toString() {
        return service.namespace() + "/" + name;
    }
}
