package dev.sluice.activator.client;

import dev.sluice.activator.http.Http1;
import dev.sluice.activator.http.Http2;
import dev.sluice.activator.http.Origin;
import dev.sluice.activator.net.Clock;
import dev.sluice.activator.net.Loop;
import dev.sluice.activator.net.Sockets;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http2.DefaultHttp2GoAwayFrame;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2Connection;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.util.ReferenceCountUtil;

/** A client's HTTP/2 connection. Each stream is a request of its own: routed, balanced and counted by itself. */
final class Http2Client extends ChannelInboundHandlerAdapter implements Loop.Watcher {
    private static final int MOST_STREAMS = 1000;

    /** Stops a flood of resets, yet lets every stream of a busy client pass its deadline several times over. */
    private static final int MOST_RESETS = 10 * MOST_STREAMS;

    private static final int RESET_WINDOW_SECONDS = 30;

    private final Reception reception;
    private final Origin origin;
    private final Channel socket;
    private final Http2FrameCodec codec = Http2FrameCodecBuilder.forServer()
            .initialSettings(
                    new Http2Settings().maxConcurrentStreams(MOST_STREAMS).maxHeaderListSize(Http1.LARGEST_HEADERS))
            .decoderEnforceMaxRstFramesPerWindow(MOST_RESETS, RESET_WINDOW_SECONDS)
            .encoderEnforceMaxRstFramesPerWindow(MOST_RESETS, RESET_WINDOW_SECONDS)
            .gracefulShutdownTimeoutMillis(0)
            .build();
    private final Http2Input input = new Http2Input();
    private long busyAt = Clock.now();
    private int lastStream;
    private long warnedAt = -1;
    private boolean dismissed;

    Http2Client(Reception reception, Origin origin, Channel socket) {
        this.reception = reception;
        this.origin = origin;
        this.socket = socket;
    }

    void install() {
        ChannelHandler streams = Sockets.initializer(stream -> stream.pipeline()
                .addLast(new Http2ClientStream(reception.proxy(), reception.limits(), origin, stream)));
        socket.pipeline().addLast(input);
        Http2.install(socket, codec, streams, this);
        Http2.widenWindow(socket);
        reception.proxy().loop().watch(this);
    }

    /** RFC 9113, 6.8: a first GOAWAY stops new streams, and a second, later, names the last that will be served. */
    @Override
    public void tick(long now) {
        Http2Connection state = codec.connection();
        if (state.numActiveStreams() > 0 || state.remote().lastStreamCreated() != lastStream) {
            busyAt = now;
            lastStream = state.remote().lastStreamCreated();
        }
        ClientLimits limits = reception.limits();
        if (input.unfinishedFor(now) > limits.headTimeout().toNanos()) {
            // No other stream can get a frame in before this one ends.
            goAway(Http2Error.ENHANCE_YOUR_CALM, 0);
            Sockets.close(socket);
        } else if (warnedAt < 0) {
            if (reception.isLeaving()
                    || now - busyAt > limits.keepAliveTimeout().toNanos()) {
                warnedAt = now;
                goAway(Http2Error.NO_ERROR, Integer.MAX_VALUE);
            }
        } else if (!dismissed) {
            dismissed = now - warnedAt > Reception.NOTICE;
            if (dismissed) {
                goAway(Http2Error.NO_ERROR, 0);
            }
        } else if (state.numActiveStreams() == 0) {
            closeGently(now);
        }
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object frame) {
        ReferenceCountUtil.release(frame);
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        reception.proxy().loop().unwatch(this);
    }

    /** The codec itself answers a protocol error, with a reset or a GOAWAY as is due. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (Http2CodecUtil.getEmbeddedHttp2Exception(cause) == null) {
            Sockets.closeAfter(cause, socket);
        }
    }

    /**
     * A client sends window updates and pings for as long as it reads, and a closed socket would answer them with a
     * reset. So it is left to close first, within the time that it has to take its last response.
     */
    private void closeGently(long now) {
        reception.proxy().loop().unwatch(this);
        // The codec would close when it failed to answer a ping.
        input.discardFromNowOn();
        Sockets.lingerAndClose(socket, Sockets.LAST_WRITES.minusNanos(now - busyAt));
    }

    private void goAway(Http2Error error, int extraStreams) {
        var unused = socket.writeAndFlush(new DefaultHttp2GoAwayFrame(error).setExtraStreamIds(extraStreams));
    }
}
