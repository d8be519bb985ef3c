package dev.sluice.rollout.service;

import dev.sluice.contract.knative.Manager;
import dev.sluice.rollout.manifest.Managers;
import dev.sluice.rollout.manifest.Manifest;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The way by which a change comes. Each service has one manager, and the other door is refused its spec. */
public interface Door {
    Door REST = new Door() {
        @Override
        public @Nullable Manager manager() {
            return null;
        }

        @Override
        public @Nullable Service admit(
                @Nullable Service current, Manifest manifest, Editor editor, Predicate<String> takenElsewhere) {
            if (current != null && !manifest.takesOver()) {
                requireRest(current);
            }
            return current;
        }
    };

    /** Who manages the service after the change; absent for REST. */
    @Nullable
    Manager manager();

    /** The service that the manifest is to be applied to. Throws if it is not this door's. */
    @Nullable
    Service admit(@Nullable Service current, Manifest manifest, Editor editor, Predicate<String> takenElsewhere);

    /** Throws if a Kubernetes object manages the service. */
    static void requireRest(Service service) {
        Managers.requireRest(service.id(), service.definition().manager());
    }
}
