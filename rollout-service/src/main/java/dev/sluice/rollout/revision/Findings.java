package dev.sluice.rollout.revision;

import dev.sluice.contract.Decision;
import dev.sluice.contract.capacity.RevisionCapacity;
import dev.sluice.contract.pod.Fault;
import dev.sluice.rollout.manifest.Template;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a revision's pods have shown. It outlasts them, and a silent autoscaler.
 *
 * @param pins by container, once its first pod has pulled: the digest, or empty text if there is none to pin
 * @param failure what keeps it from serving
 * @param shortfall what keeps more pods from coming, while it serves with those it has
 */
@Decision
public record Findings(
        boolean proven,
        Map<String, String> pins,
        @Nullable Fault failure,
        @Nullable Fault shortfall,
        @Nullable String caveat) {

    static final Findings NONE = new Findings(false, Map.of(), null, null, null);

    public static Findings of(Revision revision, RevisionCapacity seen) {
        Findings known = revision.findings();
        Map<String, String> pins = ImagePinning.pins(revision.template(), known.pins, seen.imageIds());
        boolean proven = known.proven || seen.proven();
        if (revision.reserve()) {
            // Its last pods are only leaving, which says nothing new about its health.
            return new Findings(proven, pins, known.failure, null, known.caveat);
        }
        boolean serving = proven && seen.readyPods() > 0;
        return new Findings(proven, pins, serving ? null : seen.fault(), serving ? seen.fault() : null, seen.caveat());
    }

    /** What a Revision object says of it. {@code images} are by container, with their digests. */
    public static Findings inherited(Template template, boolean ready, Map<String, String> images) {
        return new Findings(ready, ImagePinning.pins(template, Map.of(), images), null, null, null);
    }

    public boolean ready() {
        return proven && failure == null;
    }

    /** A pod without a node may only be waiting for the cluster to grow. */
    public boolean failed() {
        return failure != null && failure.kind() != Fault.Kind.UNSCHEDULABLE;
    }
}
