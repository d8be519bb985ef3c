package dev.sluice.gateway.cluster.docker;

import com.github.dockerjava.api.model.Network;
import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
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
                .filter(range -> range.getSubnet().contains("."))
                .map(PodNetwork::gatewayOf)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("there is no network " + name + " with an IPv4 subnet"));
    }

    boolean removeIfOwn() {
        boolean removing = own && find().isPresent();
        if (removing) {
            engine.api.removeNetworkCmd(name).exec();
        }
        return removing;
    }

    /** For a network that was given only its addresses, the engine takes the first of them and doesn't say so. */
    private static String gatewayOf(Network.Ipam.Config range) {
        String addresses = StringUtils.firstNonEmpty(range.getIpRange(), range.getSubnet());
        InetAddress first = InetAddresses.forString(StringUtils.substringBefore(addresses, '/'));
        boolean isTheSubnets = range.getSubnet().startsWith(first.getHostAddress() + "/");
        return StringUtils.firstNonEmpty(
                range.getGateway(), (isTheSubnets ? InetAddresses.increment(first) : first).getHostAddress());
    }

    private Optional<Network> find() {
        return Engine.ifFound(
                () -> engine.api.inspectNetworkCmd().withNetworkId(name).exec());
    }
}
