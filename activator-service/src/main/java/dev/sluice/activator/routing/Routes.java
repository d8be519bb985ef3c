package dev.sluice.activator.routing;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.admission.WaitingRoom;
import dev.sluice.activator.peer.Peers;
import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.ServiceId;
import dev.sluice.contract.feed.FeedPosition;
import dev.sluice.contract.feed.FeedUpdate;
import dev.sluice.contract.load.RevisionLoad;
import dev.sluice.contract.route.Route;
import dev.sluice.contract.route.SlotOwner;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every service's gate, kept in step with the routes feed. A change costs only the service that changed, and a report
 * only the services that are busy. Updates and reports share one thread; any thread may look a host up.
 */
public final class Routes implements Peers.Listener {
    private final Map<ServiceId, Gate> gates = new ConcurrentHashMap<>();
    private final Map<ServiceId, Route> current = new ConcurrentHashMap<>();
    private final Hosts hosts = new Hosts();
    private final Peers peers;
    private final Gate.Shared shared;
    private @Nullable FeedPosition applied;

    public Routes(String self, WaitingRoom room, Peers peers, EventLoop loop, Runnable reportNow) {
        this.peers = peers;
        this.shared = new Gate.Shared(self, room, peers, new Prober(loop), reportNow, ConcurrentHashMap.newKeySet());
    }

    public @Nullable Gate gateOf(String host) {
        return hosts.find(host);
    }

    public int services() {
        return current.size();
    }

    /** A service that a snapshot leaves out keeps its route: only a tombstone removes one. */
    public void apply(FeedUpdate<Route> update) {
        update.changed().values().forEach(this::follow);
        update.deleted().forEach(key -> delete(ServiceId.parse(key)));
        if (!update.position().equals(applied)) {
            applied = update.position();
            shared.reportNow().run();
        }
    }

    public @Nullable FeedPosition applied() {
        return applied;
    }

    public List<RevisionLoad> takeLoads() {
        List<RevisionLoad> loads = new ArrayList<>();
        for (Gate gate : List.copyOf(shared.busy())) {
            loads.addAll(gate.takeLoads());
            forgetIfGone(gate);
        }
        return loads;
    }

    /** Lets waiting requests into the room that time has made. */
    public void advance() {
        shared.busy().forEach(Gate::advance);
    }

    @Override
    public void received(String peer, SlotMessage message) {
        Gate gate = gates.get(message.revision().service());
        if (gate != null) {
            gate.receive(peer, message);
        }
    }

    @Override
    public void linkRestored(String peer) {
        gates.values().forEach(gate -> gate.linkRestored(peer));
    }

    private void follow(Route route) {
        Route before = current.getOrDefault(route.service(), nowhere(route.service()));
        if (route.equals(before)) {
            return;
        }
        Gate gate = gates.computeIfAbsent(route.service(), service -> new Gate(service, shared));
        current.put(route.service(), route);
        peersOf(route).forEach(peers::need);
        gate.follow(route);
        peersOf(before).forEach(peers::release);
        hosts.change(gate, before, route);
    }

    private void delete(ServiceId service) {
        if (current.containsKey(service)) {
            follow(nowhere(service));
            current.remove(service);
            forgetIfGone(requireNonNull(gates.get(service)));
        }
    }

    /** A deleted service's gate stays until its last request has been reported. */
    private void forgetIfGone(Gate gate) {
        if (!current.containsKey(gate.service()) && gate.isVacant()) {
            gates.remove(gate.service(), gate);
        }
    }

    private static Route nowhere(ServiceId service) {
        return new Route(service, List.of(), List.of());
    }

    private Stream<SlotOwner.Peer> peersOf(Route route) {
        return route.backends().stream()
                .flatMap(backend -> Stream.ofNullable(backend.slots()))
                .flatMap(slots -> slots.activators().stream())
                .filter(peer -> !peer.id().equals(shared.self()));
    }
}
