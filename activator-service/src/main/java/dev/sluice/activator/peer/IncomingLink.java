package dev.sluice.activator.peer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.activator.net.Sockets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.SimpleChannelInboundHandler;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A connection on which a peer proves who it is, and then sends its messages. */
final class IncomingLink extends SimpleChannelInboundHandler<ByteBuf> {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final String self;
    private final PeerWire wire;
    private final Map<String, Channel> newest;
    private final Peers.Listener listener;
    private final byte[] challenge = new byte[16];
    private @Nullable String peer;

    IncomingLink(String self, PeerWire wire, Map<String, Channel> newest, Peers.Listener listener) {
        this.self = self;
        this.wire = wire;
        this.newest = newest;
        this.listener = listener;
    }

    @Override
    public void channelActive(ChannelHandlerContext context) {
        RANDOM.nextBytes(challenge);
        PeerWire.send(context.channel(), Unpooled.wrappedBuffer(challenge));
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, ByteBuf frame) {
        Channel channel = context.channel();
        if (!channel.isActive()) {
            return;
        }
        if (peer == null) {
            greet(channel, frame);
        } else if (frame.isReadable()) {
            listener.received(peer, PeerWire.decode(frame));
        } else {
            PeerWire.send(channel, Unpooled.EMPTY_BUFFER);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        if (peer != null) {
            newest.remove(peer, context.channel());
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Sockets.closeAfter(cause, context.channel());
    }

    private void greet(Channel channel, ByteBuf frame) {
        byte[] proof = ByteBufUtil.getBytes(frame.readSlice(Math.min(PeerWire.PROOF_BYTES, frame.readableBytes())));
        String claimed = frame.toString(UTF_8);
        if (!MessageDigest.isEqual(proof, wire.proof(challenge, claimed, self))) {
            Sockets.close(channel);
            return;
        }
        peer = claimed;
        // What is still on its way over an older connection must not arrive after what comes over this one.
        Channel older = newest.put(claimed, channel);
        if (older != null) {
            Sockets.close(older);
        }
        PeerWire.send(channel, Unpooled.EMPTY_BUFFER);
    }
}
