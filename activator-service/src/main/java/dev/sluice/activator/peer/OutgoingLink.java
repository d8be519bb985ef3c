package dev.sluice.activator.peer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.sluice.activator.net.Sockets;
import dev.sluice.activator.slots.SlotMessage;
import dev.sluice.contract.route.SlotOwner;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.EventLoop;
import io.netty.channel.SimpleChannelInboundHandler;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries messages to one peer in order, and dials again whenever its connection is lost. */
final class OutgoingLink {
    private static final Logger log = LoggerFactory.getLogger(OutgoingLink.class);
    private static final int CONNECT_MILLIS = 1500;
    private static final int REDIAL_MILLIS = 100;
    private static final int MOST_UNSENT_BYTES = 16 << 20;

    private final String self;
    private final SlotOwner.Peer peer;
    private final PeerWire wire;
    private final EventLoop loop;
    private final Peers.Listener listener;
    private @Nullable Channel channel;
    private boolean closed;
    private volatile @Nullable Connection established;

    OutgoingLink(String self, SlotOwner.Peer peer, PeerWire wire, EventLoop loop, Peers.Listener listener) {
        this.self = self;
        this.peer = peer;
        this.wire = wire;
        this.loop = loop;
        this.listener = listener;
    }

    boolean isUp() {
        return established != null;
    }

    /** From any thread. */
    boolean send(SlotMessage message) {
        Connection connection = established;
        if (connection != null) {
            connection.enqueue(message);
        }
        return connection != null;
    }

    void dial() {
        if (closed) {
            return;
        }
        ChannelFuture attempt = Sockets.connect(
                loop, peer.address(), CONNECT_MILLIS, socket -> PeerWire.frame(socket, new Connection(socket)));
        channel = attempt.channel();
        Sockets.whenDone(attempt, () -> {
            if (attempt.isSuccess()) {
                Sockets.whenDone(attempt.channel().closeFuture(), this::redial);
            } else {
                redial();
            }
        });
    }

    void close() {
        closed = true;
        if (channel != null) {
            Sockets.close(channel);
        }
    }

    private void redial() {
        if (established != null && !closed) {
            log.info("Lost the link to activator {} at {}", peer.id(), peer.address());
        }
        established = null;
        if (!loop.isShuttingDown()) {
            var unused = loop.schedule(this::dial, REDIAL_MILLIS, MILLISECONDS);
        }
    }

    private final class Connection extends SimpleChannelInboundHandler<ByteBuf> {
        private final Channel socket;

        // Netty would let a write from the loop's own thread overtake those from other threads.
        private final Queue<SlotMessage> unsent = new ConcurrentLinkedQueue<>();
        private final AtomicBoolean sending = new AtomicBoolean();
        private boolean challenged;

        Connection(Channel socket) {
            this.socket = socket;
            socket.config().setWriteBufferHighWaterMark(MOST_UNSENT_BYTES);
        }

        void enqueue(SlotMessage message) {
            unsent.add(message);
            if (sending.compareAndSet(false, true)) {
                loop.execute(this::sendAll);
            }
        }

        @Override
        protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
            if (!challenged) {
                challenged = true;
                byte[] proof = wire.proof(ByteBufUtil.getBytes(frame), self, peer.id());
                PeerWire.send(socket, Unpooled.wrappedBuffer(proof, self.getBytes(UTF_8)));
            } else if (established == null && socket.isActive()) {
                established = this;
                var heartbeat = loop.scheduleWithFixedDelay(
                        () -> PeerWire.send(socket, Unpooled.EMPTY_BUFFER),
                        PeerWire.HEARTBEAT_MILLIS,
                        PeerWire.HEARTBEAT_MILLIS,
                        MILLISECONDS);
                Sockets.whenDone(socket.closeFuture(), () -> heartbeat.cancel(false));
                listener.linkRestored(peer.id());
            }
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            Sockets.closeAfter(cause, socket);
        }

        private void sendAll() {
            sending.set(false);
            for (SlotMessage message = unsent.poll(); message != null; message = unsent.poll()) {
                if (socket.isActive()) {
                    Sockets.write(socket, PeerWire.encode(message));
                }
            }
            socket.flush();
            if (!socket.isWritable()) {
                Sockets.close(socket);
            }
        }
    }
}
