package dev.sluice.activator.client;

import static java.util.Objects.requireNonNull;

import dev.sluice.activator.exchange.Proxy;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Loops;
import dev.sluice.activator.net.Sockets;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.handler.codec.http.HttpScheme;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The listeners, and every client's connection. */
public final class Listeners {
    private static final Logger log = LoggerFactory.getLogger(Listeners.class);

    /**
     * Where clients come in.
     *
     * @param port 0 for any free one
     * @param internal it also serves the hosts that are for callers in the cluster
     * @param certificate null for cleartext
     */
    public record Listener(
            String name,
            int port,
            boolean internal,
            @Nullable Certificate certificate) {}

    private final Loops loops;
    private final ClientLimits limits;
    private final Map<EventLoop, Reception> receptions = new HashMap<>();
    private final ChannelGroup clients = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE);
    private final Counter turnedAway;
    private volatile List<Channel> sockets = List.of();
    private volatile boolean leaving;

    public Listeners(Loops loops, ClientLimits limits, Function<Loop, Proxy> proxyOn, MeterRegistry meters) {
        this.loops = loops;
        this.limits = limits;
        loops.all()
                .forEach(loop ->
                        receptions.put(loop.events(), new Reception(proxyOn.apply(loop), limits, () -> leaving)));
        turnedAway = meters.counter("sluice.activator.connections.refused");
        Gauge.builder("sluice.activator.connections", clients::size).register(meters);
    }

    /** Opens all or none, and returns the bound ports by the listeners' names. */
    public Map<String, Integer> open(String address, List<Listener> listeners) {
        List<Channel> bound = new ArrayList<>();
        Map<String, Integer> ports = new LinkedHashMap<>();
        try {
            for (Listener listener : listeners) {
                Channel socket = Sockets.listen(
                        loops.acceptor(), loops.group(), address, listener.port(), client -> accept(client, listener));
                bound.add(socket);
                ports.put(listener.name(), Sockets.portOf(socket));
            }
        } catch (RuntimeException e) {
            bound.forEach(Sockets::close);
            throw e;
        }
        sockets = List.copyOf(bound);
        return ports;
    }

    public boolean isOpen() {
        return !sockets.isEmpty();
    }

    /** Stops accepting, and returns once every client has had its answers and gone, or the time is up. */
    public void drain(Duration limit) {
        sockets.forEach(socket -> socket.close().awaitUninterruptibly());
        leaving = true;
        // A connection that was just accepted may still be on its way to its loop.
        loops.all().forEach(loop -> loop.events().submit(() -> {}).awaitUninterruptibly());
        if (!clients.newCloseFuture().awaitUninterruptibly(limit.toMillis())) {
            log.warn("Closing {} connections that outlasted the stop timeout", clients.size());
        }
    }

    private void accept(Channel client, Listener listener) {
        if (clients.size() >= limits.connections()) {
            turnedAway.increment();
            Sockets.close(client);
            return;
        }
        clients.add(client);
        Certificate certificate = listener.certificate();
        if (certificate != null) {
            client.pipeline().addLast(certificate.newHandler(client.alloc()));
        }
        var origin = new Origin(
                (InetSocketAddress) client.remoteAddress(),
                listener.internal(),
                certificate == null ? HttpScheme.HTTP : HttpScheme.HTTPS);
        client.pipeline()
                .addLast(new ProtocolSniffer(requireNonNull(receptions.get(client.eventLoop())), origin, client));
    }
}
