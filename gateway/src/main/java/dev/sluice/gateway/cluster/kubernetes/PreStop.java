package dev.sluice.gateway.cluster.kubernetes;

import dev.sluice.contract.Durations;
import java.time.Duration;

/** What holds SIGTERM back from a pod that is deleted from outside. */
sealed interface PreStop {
    /** The kubelet asks a gateway, which answers once the pod has drained. */
    record Hook(String host, int port) implements PreStop {}

    /** Where there can be no hook. It is short because it always runs to its end. */
    record Sleep(String because) implements PreStop {
        static final Duration LENGTH = Duration.ofSeconds(10);

        String caveat() {
            return "Pods have no drain hook, because " + because + ". One that is evicted or deleted from outside gets "
                    + Durations.text(LENGTH) + " to finish its requests before SIGTERM.";
        }
    }
}
