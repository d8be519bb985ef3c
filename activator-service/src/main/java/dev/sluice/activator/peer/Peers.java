package dev.sluice.activator.peer;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.slots.Outbox;
import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.route.SlotOwner;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The links to the other activators that share a hard limit with this one. Each activator sends on connections that it
 * dialled, and receives on those that it accepted. All of them live on one loop.
 */
public final class Peers implements Outbox {
    /** Called on the peers' loop. */
    public interface Listener {
        void received(String peer, SlotMessage message);

        /** Messages to this peer get through from now on. Earlier ones may have been lost. */
        void linkRestored(String peer);
    }

    private final String self;
    private final PeerWire wire;
    private final EventLoop loop;
    private final Map<String, OutgoingLink> links = new ConcurrentHashMap<>();
    private final Map<String, Integer> needs = new HashMap<>();
    private volatile @Nullable Listener listener;

    public Peers(String self, String token, EventLoop loop) {
        this.self = self;
        this.wire = new PeerWire(token);
        this.loop = loop;
    }

    /** Returns the port. */
    public int listen(String address, int port, Listener listener) {
        this.listener = listener;
        Map<String, Channel> incoming = new HashMap<>();
        return Sockets.portOf(Sockets.listen(
                loop,
                loop,
                address,
                port,
                channel -> PeerWire.frame(channel, new IncomingLink(self, wire, incoming, listener))));
    }

    /** Keeps a link to this peer until it has been released as often as it was needed. */
    public void need(SlotOwner.Peer peer) {
        if (needs.merge(peer.id(), 1, Integer::sum) == 1) {
            var link = new OutgoingLink(self, peer, wire, loop, requireNonNull(listener));
            links.put(peer.id(), link);
            loop.execute(link::dial);
        }
    }

    public void release(SlotOwner.Peer peer) {
        if (needs.merge(peer.id(), -1, Integer::sum) == 0) {
            needs.remove(peer.id());
            loop.execute(requireNonNull(links.remove(peer.id()))::close);
        }
    }

    public long linksDown() {
        return links.values().stream().filter(link -> !link.isUp()).count();
    }

    @Override
    public boolean send(String peer, SlotMessage message) {
        OutgoingLink link = links.get(peer);
        return link != null && link.send(message);
    }
}
