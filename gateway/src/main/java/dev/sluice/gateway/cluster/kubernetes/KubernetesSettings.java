package dev.sluice.gateway.cluster.kubernetes;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What the operator sets for this runtime.
 *
 * @param internalHost the full DNS name of the activators' internal listener; empty if services get no names
 */
@ConfigurationProperties("sluice.kubernetes")
record KubernetesSettings(
        @DefaultValue Hook drainHook, @DefaultValue("") String internalHost) {
    KubernetesSettings {
        if (!internalHost.matches("([a-z0-9][-a-z0-9]*\\.[-a-z0-9.]+)?")) {
            throw new IllegalArgumentException(
                    "sluice.kubernetes.internal-host must be a Service's full DNS name, with no scheme or port, not '"
                            + internalHost + "'");
        }
    }

    /**
     * Where kubelets reach the gateways. With neither a host nor a Service, pods get no hook.
     *
     * @param host an IP address, since a kubelet doesn't use the cluster's DNS
     * @param service a Service in Sluice's own namespace, whose cluster IP is that address
     */
    record Hook(
            @DefaultValue("") String host,
            @DefaultValue("") String service,
            @DefaultValue("8082") int port,
            @DefaultValue("0.0.0.0") String bind) {
        Hook {
            if (!host.isEmpty() && !service.isEmpty()) {
                throw new IllegalArgumentException("Set sluice.kubernetes.drain-hook.host or .service, not both");
            }
        }

        boolean isSet() {
            return !host.isEmpty() || !service.isEmpty();
        }
    }
}
