package dev.sluice.rollout.service;

import dev.sluice.contract.knative.Manager;
import dev.sluice.contract.knative.ObjectOrder;
import dev.sluice.contract.knative.Past;
import dev.sluice.rollout.manifest.Managers;
import dev.sluice.rollout.manifest.Manifest;
import dev.sluice.rollout.manifest.ObjectReader;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The door of a Kubernetes object.
 *
 * @param review the API server has yet to store the object
 */
public record ObjectDoor(ObjectOrder order, boolean review, ObjectReader reader) implements Door {
    @Override
    public Manager manager() {
        return order.manager();
    }

    @Override
    public @Nullable Service admit(
            @Nullable Service current, Manifest manifest, Editor editor, Predicate<String> takenElsewhere) {
        Manager before = current == null ? null : current.definition().manager();
        if (current != null && before == null && !manifest.takesOver() && !isACopy(current, manifest)) {
            throw Managers.managedOverRest(current.id());
        }
        boolean sameObject = before != null && before.uid().equals(manager().uid());
        if (review && before != null && !sameObject) {
            // Its object was deleted a moment ago, and it will be gone before this one is applied.
            return null;
        }
        Past past = order.past();
        return past == null
                ? current
                : new Adoption(editor, past, manifest, reader).onto(current, sameObject, takenElsewhere);
    }

    /** As when someone moved a service out of a running Knative, whose object was there first. */
    private boolean isACopy(Service current, Manifest manifest) {
        return manager().createdAt().isBefore(current.definition().createdAt())
                && current.manifest().sameSpecAs(manifest)
                && !current.manifest().takesOver();
    }
}
