package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.model.Network;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The bridge that pods join: the operator's, or else one that this Sluice makes and removes. */
final class PodNetwork {
    final String name;

    private final Engine engine;
    private final Instance instance;
    private final boolean own;

    PodNetwork(Engine engine, Instance instance, @Nullable String given) {
        this.engine = engine;
        this.instance = instance;
        this.own = given == null;
        this.name = given == null ? instance.name() + "-pods" : given;
    }

    /** Called for every pod, since a prune removes a network that is empty. Returns the host's address on it. */
    String ensure() {
        if (own && find().isEmpty()) {
            engine.api
                    .createNetworkCmd()
                    .withName(name)
                    .withCheckDuplicate(true)
                    .withLabels(instance.labels())
                    .exec();
        }
        return find().stream()
                .flatMap(network -> network.getIpam().getConfig().stream())
                .map(Network.Ipam.Config::getGateway)
                .filter(address -> address != null && address.contains("."))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("there is no network " + name + " with an IPv4 gateway"));
    }

    boolean removeIfOwn() {
        boolean removing = own && find().isPresent();
        if (removing) {
            engine.api.removeNetworkCmd(name).exec();
        }
        return removing;
    }

    private Optional<Network> find() {
        return Engine.ifFound(
                () -> engine.api.inspectNetworkCmd().withNetworkId(name).exec());
    }
}
