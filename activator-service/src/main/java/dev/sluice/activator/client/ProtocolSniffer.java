package dev.sluice.activator.client;

import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Sockets;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.codec.http2.Http2CodecUtil;
import java.util.List;

/** Tells HTTP/2 by its preface from HTTP/1, and hands the connection over. */
final class ProtocolSniffer extends ByteToMessageDecoder implements Loop.Watcher {
    private static final ByteBuf PREFACE = Http2CodecUtil.connectionPrefaceBuf();

    private final Reception reception;
    private final Origin origin;
    private final Channel socket;
    private final long acceptedAt = Clock.now();

    ProtocolSniffer(Reception reception, Origin origin, Channel socket) {
        this.reception = reception;
        this.origin = origin;
        this.socket = socket;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
        reception.proxy().loop().watch(this);
    }

    @Override
    protected void handlerRemoved0(ChannelHandlerContext context) {
        reception.proxy().loop().unwatch(this);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf bytes, List<Object> out) {
        int length = Math.min(bytes.readableBytes(), PREFACE.readableBytes());
        if (!ByteBufUtil.equals(PREFACE, PREFACE.readerIndex(), bytes, bytes.readerIndex(), length)) {
            new Http1Client(reception, origin, socket).install();
        } else if (length == PREFACE.readableBytes()) {
            new Http2Client(reception, origin, socket).install();
        } else {
            return;
        }
        context.pipeline().remove(this);
    }

    @Override
    public void tick(long now) {
        long limit = reception.isLeaving()
                ? Reception.NOTICE
                : reception.limits().headTimeout().toNanos();
        if (now - acceptedAt > limit) {
            Sockets.close(socket);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        Sockets.closeAfter(cause, socket);
    }
}
