package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.pod.Fault;
import dev.sluice.contract.pod.PodSetOrder;
import io.fabric8.kubernetes.api.model.OwnerReference;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** Creates the pods of an order: with the drain hook where the namespace allows it, and with the sleep where not. */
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
        // Asking again for a pod that exists would be refused by a full quota before it could conflict.
        List<String> started = new ArrayList<>(order.start());
        started.removeIf(name -> watch.pod(order.revision().namespace(), name).isEmpty());
        if (started.size() == order.start().size()) {
            return new PodSetOrder.Receipt(started, null);
        }
        var batch = new Batch(order);
        try {
            for (String name : order.start()) {
                if (!started.contains(name)) {
                    batch.create(name);
                    started.add(name);
                }
            }
            return new PodSetOrder.Receipt(started, null);
        } catch (ClusterApi.Refusal refusal) {
            return new PodSetOrder.Receipt(
                    started, new Fault(Fault.Kind.REFUSED, "FailedCreate", String.valueOf(refusal.getMessage())));
        }
    }

    /** What one order's pods share. */
    private final class Batch {
        private final PodSetOrder order;
        private PreStop preStop = usual.get();
        private OwnerReference owner = new OwnerReference();
        private Instant ownerSafeUntil = Instant.EPOCH;

        Batch(PodSetOrder order) {
            this.order = order;
        }

        void create(String name) {
            Instant now = Instant.now();
            if (now.isAfter(ownerSafeUntil)) {
                owner = podSets.ownerFor(order);
                ownerSafeUntil = now.plus(RENEWAL);
            }
            Pod pod = PodManifest.of(order, name, owner, preStop);
            try {
                api.call(client -> client.resource(pod).create());
            } catch (ClusterApi.Refusal refusal) {
                if (preStop instanceof PreStop.Hook
                        && ABOUT_THE_HOOK
                                .matcher(String.valueOf(refusal.getMessage()))
                                .find()) {
                    preStop = new PreStop.Sleep(
                            "namespace " + order.revision().namespace() + " refuses a preStop hook with a host");
                    create(name);
                } else if (api.pod(order.revision().namespace(), name).isEmpty()) {
                    throw refusal;
                }
            }
        }
    }
}
