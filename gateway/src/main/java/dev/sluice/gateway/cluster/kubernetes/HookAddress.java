package dev.sluice.gateway.cluster.kubernetes;

import io.fabric8.kubernetes.api.model.Service;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds out where new pods' drain hook points. */
final class HookAddress {
    private final ClusterApi api;
    private final KubernetesSettings.Hook settings;
    private final String ownNamespace;
    private volatile @Nullable PreStop known;

    HookAddress(ClusterApi api, KubernetesSettings.Hook settings, String ownNamespace) {
        if (!settings.service().isEmpty() && ownNamespace.isEmpty()) {
            throw new IllegalArgumentException("sluice.kubernetes.drain-hook.service needs sluice.own-namespace");
        }
        this.api = api;
        this.settings = settings;
        this.ownNamespace = ownNamespace;
    }

    /** Costs no call once there is a hook. */
    PreStop preStop() {
        return known instanceof PreStop.Hook hook ? hook : refresh();
    }

    /** A Service that is made again has another address. */
    PreStop refresh() {
        PreStop found = find();
        known = found;
        return found;
    }

    private PreStop find() {
        if (!settings.isSet()) {
            return new PreStop.Sleep("neither sluice.kubernetes.drain-hook.service nor .host is set");
        }
        if (settings.service().isEmpty()) {
            return new PreStop.Hook(settings.host(), settings.port());
        }
        String service = "Service " + ownNamespace + "/" + settings.service();
        try {
            return api.call(client -> Optional.<Service>ofNullable(client.services()
                            .inNamespace(ownNamespace)
                            .withName(settings.service())
                            .get()))
                    .map(found -> found.getSpec().getClusterIP())
                    .filter(ip -> !ip.isEmpty() && !ip.equals("None"))
                    .<PreStop>map(ip -> new PreStop.Hook(ip, settings.port()))
                    .orElseGet(() -> new PreStop.Sleep("there is no " + service + " with a cluster IP"));
        } catch (ClusterApi.Refusal refusal) {
            return new PreStop.Sleep("the gateway may not read " + service);
        }
    }
}
