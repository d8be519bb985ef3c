package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.PodSetOrder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Creates, parks and wakes the pods of an order. They get the drain hook where the namespace allows it, and the sleep where not. */
final class PodStarter {
    /** Pod Security says "probe or lifecycle host"; policy engines name the field. */
    private static final Pattern ABOUT_THE_HOOK = Pattern.compile("lifecycle|preStop", Pattern.CASE_INSENSITIVE);

    /** A slow order renews its claim on the PodSet this often, so that it is not deleted under a create. */
    private static final Duration RENEWAL = Duration.ofSeconds(3);

    private final ClusterApi api;
    private final ClusterWatch watch;
    private final PodSets podSets;
    private final Supplier<PreStop> usual;

    PodStarter(ClusterApi api, ClusterWatch watch, PodSets podSets, Supplier<PreStop> usual) {
        this.api = api;
        this.watch = watch;
        this.podSets = podSets;
        this.usual = usual;
    }

    PodSetOrder.Receipt start(PodSetOrder order) {
        var batch = new Batch(order);
        String namespace = order.revision().namespace();
        try {
            // Asking again for a pod that exists would be refused by a full quota before it could conflict.
            List<String> missing = new ArrayList<>();
            for (String name : order.start()) {
                watch.pod(namespace, name).ifPresentOrElse(pod -> batch.wake(pod, false), () -> missing.add(name));
            }
            missing.forEach(name -> batch.wake(batch.create(name), false));
            String park = order.park();
            if (park != null) {
                // A pod that can't be woken would only hold resources, so that is found out now and not by a request.
                batch.wake(watch.pod(namespace, park).orElseGet(() -> batch.create(park)), true);
            }
            return batch.receipt(null);
        } catch (ClusterApi.Refusal refusal) {
            return batch.receipt(new Fault(Fault.Kind.REFUSED, "FailedCreate", String.valueOf(refusal.getMessage())));
        }
    }

    /** What one order's pods share. */
    private final class Batch {
        private final PodSetOrder order;
        private final List<String> started = new ArrayList<>();
        private final List<String> unwakeable = new ArrayList<>();
        private String whyUnwakeable = "";
        private PreStop preStop = usual.get();
        private OwnerReference owner = new OwnerReference();
        private Instant ownerSafeUntil = Instant.EPOCH;

        Batch(PodSetOrder order) {
            this.order = order;
        }

        PodSetOrder.Receipt receipt(@Nullable Fault refusal) {
            return new PodSetOrder.Receipt(
                    started,
                    refusal,
                    unwakeable.isEmpty() ? null : new PodSetOrder.Unwakeable(unwakeable, whyUnwakeable));
        }

        /** Returns the pod of this name, which an earlier order may have made. */
        Pod create(String name) {
            Instant now = Instant.now();
            if (now.isAfter(ownerSafeUntil)) {
                owner = podSets.ownerFor(order);
                ownerSafeUntil = now.plus(RENEWAL);
            }
            Pod pod = PodManifest.of(order, name, owner, preStop);
            if (name.equals(order.park())) {
                ImageLocality.prefer(pod, watch.nodes());
                Parking.park(pod, order.template());
            }
            try {
                return api.call(client -> client.resource(pod).create());
            } catch (ClusterApi.Refusal refusal) {
                if (preStop instanceof PreStop.Hook
                        && ABOUT_THE_HOOK
                                .matcher(String.valueOf(refusal.getMessage()))
                                .find()) {
                    preStop = new PreStop.Sleep(
                            "namespace " + order.revision().namespace() + " refuses a preStop hook with a host");
                    return create(name);
                }
                return api.pod(order.revision().namespace(), name).orElseThrow(() -> refusal);
            }
        }

        /** Leaves a pod that isn't parked as it is. */
        void wake(Pod pod, boolean dryRun) {
            String name = pod.getMetadata().getName();
            try {
                if (isWakeable(pod)) {
                    PatchContext how = PatchContext.of(PatchType.JSON);
                    how.setDryRun(dryRun ? List.of("All") : List.of());
                    api.call(client -> client.resource(pod).patch(how, Parking.wakePatch(pod)));
                }
            } catch (ClusterApi.Refusal refusal) {
                // The watch may be behind a deletion, or behind the patch of an order that is being repeated.
                if (api.pod(order.revision().namespace(), name)
                        .filter(this::isWakeable)
                        .isPresent()) {
                    unwakeable.add(name);
                    whyUnwakeable = String.valueOf(refusal.getMessage());
                    return;
                }
            }
            started.add(name);
        }

        private boolean isWakeable(Pod pod) {
            return Parking.fingerprintOf(pod) != null && !pod.isMarkedForDeletion();
        }
    }
}
